// "Watch it learn": real training from random weights, slowed down for the eye.
import { signal } from "@preact/signals";
import { change } from "../../app/changes.js";
import { ask } from "../../app/link.js";
import { attempt } from "../../app/refusals.js";
import { show, tab } from "../../app/store.js";
import { language } from "../../text/language.js";

const STEPS = 400;
const FRAMES = 80;
const FRAME_MILLISECONDS = 125;

/** How far the demonstration has come, from 0 to 1; null when it is not playing. @type {import("@preact/signals").Signal<number | null>} */
export const watched = signal(null);
let showings = 0;

export const watch = () =>
  attempt("bar", async () => {
    const showing = ++showings;
    await change("welcome.begin", { language: language.peek() });
    tab.value = "lab";
    scrollTo(0, 0);
    try {
      for (let frame = 0; frame <= FRAMES && showing === showings; frame++) {
        const shownLongEnough = new Promise((resume) => setTimeout(resume, FRAME_MILLISECONDS * (frame ? 1 : 6)));
        watched.value = frame / FRAMES;
        // Slowest at first, where most changes.
        if (!(await ask("welcome.learn_until", { step: Math.round(STEPS * (frame / FRAMES) ** 1.5) }))) break;
        await Promise.all([show(), shownLongEnough]);
      }
    } finally {
      if (showing === showings) watched.value = null;
    }
  });

/** @param {boolean} keep the model that was watched */
export const stopWatching = (keep) => attempt("bar", () => change("welcome.end", { keep }));
