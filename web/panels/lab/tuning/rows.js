// The table of pairs as a draft: rows of [question, answer, held out], kept as JSON. It is empty while the table shows the applied pairs.
import { signal } from "@preact/signals";
import { draftText } from "../../../app/drafts.js";
import { importText } from "../../../app/importing.js";
import { ask } from "../../../app/link.js";
import { screen, tab } from "../../../app/store.js";

/** @typedef {[string, string, boolean]} Row */

export const pairsDraft = draftText("pairs");
/** The table that was last used, with the rows discarded since. */
export const earlierPairs = draftText("earlier_pairs");
/** Whether the user has opened or closed the card. @type {import("@preact/signals").Signal<boolean | null>} */
export const unfolded = signal(null);

/** @param {string | undefined} json @returns {Row[]} */
export const rowsOf = (json) => JSON.parse(json || "[]");
/** @param {Row} row */
const isBlank = ([question, answer]) => !(question + answer).trim();

/** @param {Row[]} rows */
export function writeRows(rows) {
  const kept = rows.slice(0, rows.findLastIndex(([question, answer]) => question || answer) + 1);
  pairsDraft.value = kept.length || screen.peek().source.pairs ? JSON.stringify(kept) : "";
}

/** @param {Row[]} rows @param {Row[]} others */
export function lacksAny(rows, others) {
  const spell = (/** @type {Row} */ [question, answer]) => `${question.trim()}\t${answer.trim()}`;
  const present = new Set(rows.map(spell));
  return others.some((row) => !isBlank(row) && !present.has(spell(row)));
}

/** Pairs that come twice, as when a file is imported again, are added once. @param {Row[]} rows @param {Row[]} more */
export function joined(rows, more) {
  const present = new Set(rows.map((row) => JSON.stringify(row)));
  return [...rows.filter((row) => !isBlank(row)), ...more.filter((row) => !present.has(JSON.stringify(row)))];
}

/** @param {Row[]} rows @param {Row[]} more */
export const addRows = (rows, more) => writeRows(joined(rows, more));

let [beforeImport, afterImport] = ["", ""];
export const isAsImported = () => pairsDraft.value === afterImport;

/** The table, unless it shows only an example's pairs. */
async function usersOwnRows() {
  const applied = screen.peek().source.generated ? "" : await ask("pairs.applied");
  return pairsDraft.peek() || applied;
}

/** An import adds to what was typed. Reading it in another encoding replaces the first reading. @type {import("../../../app/importing.js").Box} */
export const pairsBox = {
  fileId: "pairs-file",
  reader: "pairs.read",
  async onText(json, isFirstReading) {
    if (isFirstReading) beforeImport = await usersOwnRows();
    addRows(rowsOf(beforeImport), rowsOf(json));
    afterImport = pairsDraft.peek();
  },
};

export const isTable = (/** @type {File} */ file) => /\.(csv|tsv|jsonl|ndjson)$/i.test(file.name);

/** Take files that were dropped anywhere on the page. @param {File[]} files */
export function importPairs(files) {
  tab.value = "lab";
  unfolded.value = true;
  importText(pairsBox, files);
  requestAnimationFrame(() => document.getElementById("pairs")?.scrollIntoView());
}
