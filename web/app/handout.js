// A copy of the page that a teacher saved: it starts on their experiment, with their words and lesson.
import { signal } from "@preact/signals";
import { pageWithHandout, readHandout } from "../runtime/shell.js";
import { language } from "../text/language.js";
import { change } from "./changes.js";
import { ask } from "./link.js";
import { attempt } from "./refusals.js";
import { tab } from "./store.js";

/** @typedef {import("./types").Handout} Handout */

/** @type {import("@preact/signals").Signal<Handout>} */
export const handout = signal({ title: "", instructions: "", lesson: null });

/** A damaged handout leaves the ordinary lab, with a refusal above it. */
export async function openHandout() {
  const data = readHandout();
  if (!data) return;
  await attempt("bar", async () => {
    handout.value = await change("handout.start", { language: language.peek() }, data);
    if (handout.peek().lesson) tab.value = "lessons";
  }).catch(() => {});
}

/** @param {Handout} contents @returns {Promise<Blob>} */
export const pageToHandOut = async (contents) => pageWithHandout(await ask("handout.write", contents));
