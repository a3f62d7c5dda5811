// The browser asks before the page closes on anything that is in no file.
import { computed, effect } from "@preact/signals";
import { boxes } from "./drafts.js";
import { ask } from "./link.js";
import { ignoreFailure } from "./refusals.js";
import { screen, training } from "./store.js";

export function warnBeforeLeaving() {
  const unsaved = computed(() => screen.value.unsaved);
  const atStart = boxes.peek();
  let drafts = { unsaved: false };
  effect(() => {
    if (boxes.value === atStart || unsaved.value) return;
    const latest = { unsaved: true }; // the browser will not wait for Python's answer
    drafts = latest;
    const answer = Promise.resolve().then(() => ask("drafts.unsaved")); // once the edit is on its way there
    ignoreFailure(answer.then((unsaved) => Object.assign(latest, { unsaved })));
  });
  addEventListener("beforeunload", (event) => {
    if (!unsaved.peek() && !drafts.unsaved && !training.peek()) return;
    event.preventDefault();
    event.returnValue = true; // Chrome before 119 ignores preventDefault here
  });
}
