// Each keystroke goes to Python at once, past the queue of changes, so that Save finds it even in mid-run.
import { signal } from "@preact/signals";
import { Refusal } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { show } from "../../app/store.js";
import { fetchCourse } from "./course.js";

/** Text that the course does not show yet, by place. @type {import("@preact/signals").Signal<Map<string, {text: string}>>} */
const typed = signal(new Map());

/** A restarted Python is told again what was typed. @param {unknown} error */
function unlessRestarted(error) {
  if (!(error instanceof Refusal && error.code === "restart")) throw error;
}

/**
 * A box on the worksheet. It is only ever given the text that it already holds, so an input method is left alone.
 * @param {string} place of a refusal @param {string} kept @param {(text: string) => Promise<unknown>} send
 */
export function worksheetBox(place, kept, send) {
  /** @param {string} text */
  async function write(text) {
    const entry = { text };
    typed.value = new Map(typed.peek()).set(place, entry);
    await attempt(place, () => send(text).catch(unlessRestarted));
    if (typed.peek().get(place) !== entry) return;
    await Promise.all([show(), fetchCourse()]);
    typed.value = new Map([...typed.peek()].filter(([, other]) => other !== entry));
  }
  return {
    value: typed.value.get(place)?.text ?? kept,
    write: (/** @type {string} */ text) => ignoreFailure(write(text)),
  };
}
