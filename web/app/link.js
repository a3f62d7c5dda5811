// The line to Python: requests, sliced jobs, and a restart that loses nothing.
import { signal } from "@preact/signals";
import { startPython } from "../runtime/python.js";
import { say, words } from "../text/language.js";

/** @typedef {import("./types").Name} Name */
/** @template {Name} N @typedef {import("./types").Args<N>} Args */
/** @template {Name} N @typedef {import("./types").Result<N>} Result */
/** @typedef {{data?: Uint8Array, between?: (progress: [number, number], spent: number) => boolean | Promise<boolean>}} AskOptions */

export class Refusal extends Error {
  /** @param {string} code @param {import("./types").Words} both */
  constructor(code, both) {
    super(say(both));
    this.code = code;
    this.words = both;
  }
}

/** "running", "restarting", or "failed" until the user tries again. */
export const status = signal("running");
/** Why Python was last restarted; a new object each time. @type {import("@preact/signals").Signal<{reason: string} | null>} */
export const restarted = signal(null);

/** @type {ReturnType<typeof startPython>} */
let python;
let tickets = 0;
/** The state at the last checkpoint, and its undo entries. @type {Map<string, Uint8Array>} */
const pickles = new Map();
/** @type {string[] | undefined} */
let root;
/** What was typed since then, in order. A restarted Python is told it again. @type {Set<{name: string, args: object}>} */
const journal = new Set();
/** Counts the entries made in the journal. */
export const typings = signal(0);

/** @param {(fraction: number) => void} onProgress */
export async function connect(onProgress) {
  python = startPython({ onProgress, onDeath: () => restart("died") });
  await python;
}

/** Replace the worker with a new one at the last checkpoint. @param {"died" | "killed"} reason */
export function restart(reason) {
  if (status.value === "restarting") return;
  status.value = "restarting";
  python = python
    .catch(() => {})
    .then(async (old) => {
      old?.terminate();
      const fresh = await startPython({ onProgress() {}, onDeath: () => restart("died") });
      if (root) await exchange(fresh, { name: "recovery.restore", args: { root } });
      for (const request of [...journal])
        await exchange(fresh, request).catch((error) => {
          journal.delete(request); // it may be what ended Python, and must not end the next one too
          throw error;
        });
      return fresh;
    });
  python.then(
    () => {
      status.value = "running";
      restarted.value = { reason };
    },
    () => {
      status.value = "failed";
    },
  );
}

/**
 * Call one of Python's commands, and follow it to its end if it is a job.
 * `between` runs after each slice, and returns false to stop the job.
 * @template {Name} N @param {N} name @param {Args<N>} [args] @param {AskOptions} [options]
 * @returns {Promise<{result: Result<N>, spent: number}>} with the milliseconds of its last slice
 */
export async function timed(name, args, { data, between } = {}) {
  const worker = await python;
  const ticket = ++tickets;
  try {
    let reply = await exchange(worker, { ticket, name, args }, data);
    while (reply.progress) {
      const goOn = between ? await between(reply.progress, reply.spent) : true;
      reply = await exchange(worker, { ticket, name: goOn ? "continue" : "stop" });
    }
    if (reply.refusal) throw new Refusal(reply.refusal.code, reply.refusal.words);
    return reply;
  } catch (error) {
    // A worker's death rejects its calls just before it is reported.
    await new Promise((resume) => (error instanceof Refusal ? resume(0) : setTimeout(resume)));
    throw status.value === "running" && worker === (await python)
      ? error
      : new Refusal("restart", words("interrupted"));
  }
}

/**
 * Anything but a change, which must wait its turn in changes.js.
 * @template {Exclude<Name, import("./types").ChangeName>} N
 * @param {N} name @param {Args<N>} [args] @param {AskOptions} [options] @returns {Promise<Result<N>>}
 */
export const ask = async (name, args, options) => (await timed(name, args, options)).result;

/**
 * Pass on what the user typed or chose, so that it outlasts a restart even before the next checkpoint.
 * @template {import("./types").ControlName} N @param {N} name @param {Args<N>} args
 */
export function keep(name, args) {
  journal.add({ name, args });
  typings.value++;
  return timed(name, args);
}

/** @returns {Promise<number>} the milliseconds it took */
export async function checkpoint() {
  const covered = [...journal]; // Python answers in order
  const { result, spent } = await timed("recovery.checkpoint");
  for (const [key, pickle] of Object.entries(result.pickles)) pickles.set(key, pickle);
  const needed = new Set(result.keep);
  for (const key of pickles.keys()) if (!needed.has(key)) pickles.delete(key);
  for (const request of covered) journal.delete(request);
  root = result.root;
  return spent;
}

/** @param {Awaited<typeof python>} worker @param {object} request @param {Uint8Array} [data] @returns {Promise<any>} */
async function exchange(worker, request, data) {
  const [json, ...buffers] = await worker.call(JSON.stringify({ ticket: 0, ...request }, keepOddValues), data);
  const reply = JSON.parse(json, buffers.length ? (_, value) => detach(value, buffers) : undefined);
  if (!reply.missing) return reply;
  const wanted = /** @type {string[]} */ (reply.missing).map((key) => /** @type {any} */ (pickles.get(key)));
  const supplied = wanted.map((pickle, index) => [reply.missing[index], pickle.length]);
  return exchange(worker, { ...request, supplied }, new Uint8Array(await new Blob(wanted).arrayBuffer()));
}

/** JSON would turn NaN into null, and Python should name what it was really given. @param {string} _ @param {unknown} value */
const keepOddValues = (_, value) =>
  (typeof value === "number" && !Number.isFinite(value)) || typeof value === "bigint" ? String(value) : value;

/** @param {any} value @param {Uint8Array[]} buffers */
function detach(value, buffers) {
  if (value?.$bytes) return buffers[value.$bytes - 1];
  if (!value?.$floats) return value;
  return Object.assign(new Float32Array(buffers[value.$floats - 1].slice().buffer), { shape: value.shape });
}
