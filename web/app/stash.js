// Keeps each experiment of each tab in browser storage, to be restored only on request.
import { signal } from "@preact/signals";
import { createStore, delMany, get, getMany, keys, set, setMany } from "idb-keyval";
import { openAsking } from "./actions.js";
import { beforeChange, change, changesMade } from "./changes.js";
import { Refusal, timed } from "./link.js";
import { duringTraining, screen, training } from "./store.js";

/** @typedef {{id: string, time: number, step: number, preview: string, hasDraft: boolean}} Entry */

const QUIET_MILLISECONDS = 500;
const LIVE = { share: 0.005, rest: 3000 };
const KEEP_THE_EXPERIMENT = new Set(["train", "generate", "evaluate", "keep_baseline", "tune"]);
const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Whether the user's own text may be stored; undefined until they have said. @type {import("@preact/signals").Signal<boolean | undefined>} */
export const consent = signal(undefined);
/** Whether work was left out of the stash for want of that consent. */
export const withheld = signal(false);
export const storageFailed = signal(false);
export const writes = signal(0);

/** @type {import("idb-keyval").UseStore | undefined} */
let opened;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pending;

/** @template T @param {(store: import("idb-keyval").UseStore) => Promise<T>} task @returns {Promise<T | undefined>} */
async function withStorage(task) {
  try {
    opened ??= createStore("micro-transformer-lab", "stash");
    return await task(opened);
  } catch {
    opened = undefined;
    storageFailed.value = true;
  }
}

/** @param {boolean} [own] the user's own experiment, even during a lesson @returns {Promise<number>} the milliseconds that Python spent */
async function write(own = false) {
  clearTimeout(pending);
  pending = undefined;
  const allowed = consent.peek() === true;
  const { result, spent } = await timed("files.stash", { own_text_allowed: allowed, lesson: !own });
  withheld.value = result.withheld;
  if (!result.entry) return spent;
  const { identity, step, preview, document, draft } = result.entry;
  const id = `${TAB}-${identity}`;
  withStorage(async (store) => {
    if (allowed && (await get("consent", store)) === false) {
      consent.value = false; // withdrawn in another tab
      return writeNow();
    }
    const entry = { id, time: Date.now(), step, preview, hasDraft: draft !== null };
    await setMany(
      [
        [`entry:${id}`, entry],
        [`work:${id}`, { document, draft }],
      ],
      store,
    );
    storageFailed.value = false;
    writes.value++;
  });
  return spent;
}

function writeNow(own = false) {
  write(own).catch((error) => {
    storageFailed.value ||= !(error instanceof Refusal);
  });
}

function writeSoon() {
  clearTimeout(pending);
  pending = setTimeout(() => (training.peek() ? writeSoon() : writeNow()), QUIET_MILLISECONDS);
}

/** @param {boolean} allowed */
export async function allowOwnText(allowed) {
  consent.value = allowed;
  await withStorage((store) => set("consent", allowed, store));
  if (!allowed) return;
  writeNow(true);
  if (screen.peek().in_lesson) writeNow();
}

/** Newest first. @returns {Promise<Entry[]>} */
export async function listEntries() {
  const entries = await withStorage(async (store) =>
    getMany(
      (await keys(store)).filter((key) => String(key).startsWith("entry:")),
      store,
    ),
  );
  return (entries ?? []).filter(Boolean).sort((a, b) => b.time - a.time);
}

/** @param {string} id */
export async function restoreEntry(id) {
  const work = await withStorage((store) => get(`work:${id}`, store));
  const data = work?.document ?? new Uint8Array();
  await openAsking((worksheet) => change("files.restore", { worksheet, draft: work?.draft ?? null }, data));
}

/** @param {string} id */
export async function deleteEntry(id) {
  await withStorage((store) => delMany([`entry:${id}`, `work:${id}`], store));
  writes.value++;
}

export async function startStashing() {
  changesMade.subscribe((count) => count && writeSoon());
  // The worker answers in order, so this write still sees the experiment that is about to be replaced.
  beforeChange.add((name) => pending && !KEEP_THE_EXPERIMENT.has(name) && writeNow());
  document.addEventListener("visibilitychange", () => pending && document.hidden && writeNow());
  duringTraining(write, LIVE.share, LIVE.rest);
  consent.value ??= await withStorage((store) => get("consent", store));
}
