// The commands that both the buttons and `window.lab` call.
import { signal } from "@preact/signals";
import { overviewPng } from "../figures/png.js";
import { language } from "../text/language.js";
import { change } from "./changes.js";
import { readFile } from "./files.js";
import { draft, nextSeed, replaceDraft, testText } from "./forms.js";
import { ask } from "./link.js";
import { attempt } from "./refusals.js";
import { screen, show } from "./store.js";

/** The rest of a run that was stopped. @type {import("@preact/signals").Signal<{steps: number, from: number, identity: string} | null>} */
export const unfinished = signal(null);

const EXPORT_TYPES = /** @type {Record<string, string>} */ ({
  png: "image/png",
  csv: "text/csv;charset=utf-8",
  txt: "text/plain;charset=utf-8",
  zip: "application/zip",
});

/** @param {unknown} name */
export const openExample = (name) => attempt("bar", () => change("commands.open_example", { name: name ?? null }));
/** @param {unknown} options */
export const rebuild = (options = {}) => attempt("rebuild", () => change("commands.rebuild", { options }));
/** @param {unknown} options */
export const tune = (options) => attempt("rebuild", () => change("commands.tune", { options }));
export const keepBaseline = () => attempt("baseline", () => change("commands.keep_baseline"));
export const returnToBest = () => attempt("train", () => change("commands.return_to_best"));
/** @param {unknown} options */
export const generate = (options = {}) => attempt("generate", () => change("commands.generate", { options }));
/** @param {unknown} problem */
export const solve = (problem) => attempt("solve", () => change("commands.solve", { problem: problem ?? null }));
export const checkGradients = () => attempt("gradients", () => change("commands.check_gradients"));
/** @param {unknown} text */
export const load = (text) => attempt("bar", () => change("files.load", { data: text ?? null }));
/** @param {Blob} file */
export const openFile = (file) =>
  attempt("bar", async () => change("files.load", {}, await readFile(file, "experiment")));

/** What Undo puts back in the corpus box on leaving an experiment. @type {{identity: string, before: string | null, after: string | null} | undefined} */
let draftChange;

/** Change the draft as a part of the change that made the present experiment. @param {string | null} text */
export function takeDraft(text) {
  draftChange = { identity: screen.peek().identity, before: draft.peek(), after: text };
  if (text === null) draft.value = null;
  else replaceDraft(text);
}

/** @param {object} options */
export async function rebuildFromDraft(options) {
  const text = draft.peek();
  await rebuild({ ...options, seed: nextSeed.typed.peek(), ...(text !== null && { corpus: text }) });
  if (text !== null && draft.peek() === text) takeDraft(null);
}

export async function undo() {
  const left = screen.peek().identity;
  await attempt("bar", () => change("commands.undo"));
  if (draftChange?.identity !== left || screen.peek().identity === left || draft.peek() !== draftChange.after) return;
  replaceDraft(draftChange.before);
}

/** @param {unknown} steps */
export async function train(steps) {
  const result = await attempt("train", () => change("commands.train", { steps: steps ?? null }));
  unfinished.value = result.remaining
    ? { steps: result.remaining, from: result.step, identity: screen.peek().identity }
    : null;
  return result;
}

/** @param {unknown} text */
export async function evaluate(text) {
  const result = await attempt("test", () => change("commands.evaluate", { text: text ?? null }));
  testText.value = /** @type {string} */ (text);
  return result;
}

/** @param {string} name @returns {Promise<Blob>} */
export const exported = (name) =>
  attempt("bar", async () => {
    if (name === "figure.png") {
      const [references] = await Promise.all([ask("texts.references"), show()]);
      return overviewPng(screen.peek(), references);
    }
    const bytes = await ask("files.export", { name: name ?? null, language: language.peek() });
    return new Blob([bytes], { type: EXPORT_TYPES[name.split(".")[1]] });
  });
