// A file that was picked or dropped: a text for a box, or an experiment.
import { signal } from "@preact/signals";
import { openFile } from "./actions.js";
import { readFile } from "./files.js";
import { ask, Refusal } from "./link.js";
import { attempt, ignoreFailure } from "./refusals.js";
import { busy, constants, identity } from "./store.js";

/**
 * @typedef {object} Box
 * @property {string} fileId @property {"texts.read_corpus" | "texts.read_test_text" | "pairs.read"} reader turns the bytes into text
 * @property {(text: string, asAWhole?: boolean) => unknown} onText
 */
/** @typedef {{files: File[], encoding?: string, text?: string}} Doubt with what it was last read as, and what that gave */

const NOT_UTF8 = ["wrong_encoding", "nul_in_text"];

/** By box, a file that is not UTF-8. A wrong encoding often reads without an error, so only the user can tell. @type {import("@preact/signals").Signal<Record<string, Doubt | undefined>>} */
export const doubts = signal({});
/** An experiment that arrived in the middle of other work. @type {import("@preact/signals").Signal<File | null>} */
export const waitingFile = signal(null);

export const isJson = (/** @type {File} */ file) => file.name.toLowerCase().endsWith(".json");

/** @param {File} file */
export function openWhenFree(file) {
  waitingFile.value = busy.peek() ? file : null;
  if (!busy.peek()) ignoreFailure(openFile(file));
}

/** @param {Box} box @param {Doubt} [doubt] */
function setDoubt({ fileId }, doubt) {
  doubts.value = { ...doubts.peek(), [fileId]: doubt };
}

/** @param {Box} box @param {File[]} files @param {string} encoding @returns {Promise<string>} */
async function textOf({ reader }, files, encoding) {
  const data = await readFile(new Blob(files), "text");
  return ask(reader, { encoding, files: files.map(({ name, size }) => ({ name, size })) }, { data });
}

/** Several files are one text, in the order of their names. @param {Box} box @param {File[]} picked */
export function importText(box, picked) {
  const files = picked.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const [file] = files;
  setDoubt(box);
  async function read() {
    if (isJson(file) && file.size > constants.peek().most_bytes.text) return openWhenFree(file);
    try {
      await box.onText(await textOf(box, files, "UTF-8"), true);
    } catch (error) {
      const code = error instanceof Refusal ? (error.code === "in_file" ? error.details : error.code) : "";
      if (code === "experiment_for_text" && files.length === 1) return openWhenFree(file);
      if (NOT_UTF8.includes(code)) setDoubt(box, { files });
      throw error;
    }
  }
  ignoreFailure(attempt(box.fileId, read));
}

/** @param {Box} box @param {Doubt} doubt @param {string} encoding */
export function readAgain(box, { files, text: earlier }, encoding) {
  async function read() {
    const text = await textOf(box, files, encoding);
    setDoubt(box, { files, encoding, text });
    await box.onText(text, earlier === undefined); // a wrong reading is no draft to set aside
  }
  ignoreFailure(attempt(box.fileId, read));
}

busy.subscribe(() => {
  const file = waitingFile.peek();
  if (file) openWhenFree(file);
});
identity.subscribe(() => {
  doubts.value = {};
});
