// The engine on this computer: whether the fast one passed its check, and how many cores it may use.
import { signal } from "@preact/signals";
import { ask, keep } from "./link.js";

/** @type {import("@preact/signals").Signal<import("./types").Result<"engine.facts"> | undefined>} */
export const engineFacts = signal();

export async function fetchEngineFacts() {
  engineFacts.value = await ask("engine.facts");
}

/** @param {number | null} cores null for all */
export async function limitCores(cores) {
  engineFacts.value = (await keep("engine.use_cores", { cores })).result;
}
