// A refusal is shown at the place that asked, and no longer than its cause can be trusted to last:
//   of a request         until the user types or asks for something else, since that may be the remedy
//   of a typed value     while the value stands in its control
//   news of a mishap     until the next change, since it may have come while the user was looking elsewhere
import { signal } from "@preact/signals";
import { Refusal } from "./link.js";
import { busy, identity } from "./store.js";

const MISHAPS = ["diverged", "restart"];

/** @type {import("@preact/signals").Signal<Record<string, Error | undefined>>} */
export const refusals = signal({});
/** The places whose control holds a value that Python refused. @type {Set<string>} */
export const standing = new Set();

/** @param {string} place @param {Error} [error] leave out to clear the place */
export function report(place, error) {
  if (refusals.peek()[place] !== error) refusals.value = { ...refusals.peek(), [place]: error };
}

/** Show a task's failure at its place, and pass it on. @template T @param {string} place @param {() => Promise<T>} task */
export async function attempt(place, task) {
  report(place);
  clear(isOfRequest);
  try {
    return await task();
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    report(place, /** @type {Error} */ (error));
    throw error;
  }
}

/** For event handlers: the failure is on the screen already. @param {unknown} result */
export const ignoreFailure = (result) => void Promise.resolve(result).catch(() => {});

/** @param {Error} error */
const isOfRequest = (error) => error instanceof Refusal && !MISHAPS.includes(error.code);

/** @param {(error: Error) => boolean} isPast */
function clear(isPast) {
  for (const [place, error] of Object.entries(refusals.peek()))
    if (error && isPast(error) && !standing.has(place)) report(place);
}

addEventListener("input", () => clear(isOfRequest));
busy.subscribe((begun) => begun && clear((error) => !isOfRequest(error)));
identity.subscribe(() => {
  refusals.value = {};
});
