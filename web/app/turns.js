// Changes wait their turn, one at a time.
import { signal } from "@preact/signals";

/** @typedef {{stopped: boolean}} Turn */

export class Turns {
  /** Whether the change under way is a long job, between whose slices questions are answered. */
  inJob = signal(false);
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** The change under way, then those that wait. @type {Turn[]} */
  #turns = [];

  /** @template T @param {(turn: Turn) => Promise<T>} task @returns {Promise<T>} */
  take(task) {
    const turn = { stopped: false };
    this.#turns.push(turn);
    const done = this.#queue.then(() => task(turn)).finally(() => this.#turns.shift());
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Only the change under way, or about to be: those behind it still get their turn. */
  stop() {
    if (this.#turns.length) this.#turns[0].stopped = true;
  }

  /** Wait for the changes asked for so far, but not for a long job. */
  async earlier() {
    let unsubscribe = () => {};
    const jobRuns = new Promise((resolve) => {
      unsubscribe = this.inJob.subscribe((running) => running && resolve(0));
    });
    await Promise.race([this.#queue, jobRuns]);
    unsubscribe();
  }
}
