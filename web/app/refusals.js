// A refusal is shown at the place that asked.
import { signal } from "@preact/signals";
import { Refusal } from "./link.js";
import { identity } from "./store.js";

/** @type {import("@preact/signals").Signal<Record<string, Error | undefined>>} */
export const refusals = signal({});

/** @param {string} place @param {Error} [error] leave out to clear the place */
export function report(place, error) {
  if (refusals.peek()[place] !== error) refusals.value = { ...refusals.peek(), [place]: error };
}

/** Show a task's failure at its place, and pass it on. @template T @param {string} place @param {() => Promise<T>} task */
export async function attempt(place, task) {
  report(place);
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

identity.subscribe(() => {
  refusals.value = {};
});
