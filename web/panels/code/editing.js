// Which part is open in the editor. What is typed there is kept as drafts, one for each version of each part.
import { signal } from "@preact/signals";
import { draftText } from "../../app/drafts.js";
import { ask } from "../../app/link.js";
import { attempt } from "../../app/refusals.js";
import { tab } from "../../app/store.js";

/** @typedef {import("../../app/types").OpenedPart} OpenedPart */

/** What the Code tab's first card shows. @type {import("@preact/signals").Signal<"source" | "parts">} */
export const showing = signal("source");
/** `visit` is new each time the user opens a part. @type {import("@preact/signals").Signal<(OpenedPart & {visit: number}) | null>} */
export const editing = signal(null);
let visits = 0;

/** @param {string} slot @param {string | null} name null for the one that the model has */
export async function openPart(slot, name) {
  const part = await attempt("bar", () => ask("parts.opened", { slot, name }));
  editing.value = { ...part, visit: ++visits };
  showing.value = "parts";
  tab.value = "code";
}

/** @param {OpenedPart} part */
export function draftsOf({ slot, name, code, new_name: newName }) {
  const version = [...code].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) >>> 0, 0);
  const key = `part ${slot} ${name} ${version}`;
  return { code: draftText(key, code), name: draftText(`${key} name`, newName) };
}
