// Undo and Redo from the top bar and the keys. Quick presses queue behind each other, but not behind other work.
import { computed, signal } from "@preact/signals";
import { redo, undo } from "./actions.js";
import { busy, screen } from "./store.js";

const presses = signal(0);
export const travelling = computed(() => presses.value > 0);
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** A press too many does nothing. @param {"undo" | "redo"} way */
export function travel(way) {
  if (busy.peek() && !travelling.peek()) return;
  presses.value++;
  queue = queue
    .then(() => screen.peek()[way] && { undo, redo }[way]())
    .catch(() => {}) // it is on the screen
    .finally(() => presses.value--);
}
