// What the user has typed into the controls, which Python may not have accepted yet.
import { computed, effect, signal } from "@preact/signals";
import { ask } from "./link.js";
import { attempt, ignoreFailure } from "./refusals.js";
import { screen, show } from "./store.js";

/** The corpus box, once it differs from the applied corpus. @type {import("@preact/signals").Signal<string | null>} */
export const draft = signal(null);
/** The draft that was last discarded or overwritten as a whole. @type {typeof draft} */
export const displacedDraft = signal(null);
const hasDraft = computed(() => draft.value !== null);

/** @param {string | null} text */
export function replaceDraft(text) {
  const before = draft.peek();
  if (before && before !== text) displacedDraft.value = before;
  else if (displacedDraft.peek() === text) displacedDraft.value = null;
  draft.value = text;
}

/**
 * A value that follows the screen, except while the user's own edits are on their way to Python.
 * Edits made faster than Python answers are skipped, all but the last.
 * @template T @param {string} place @param {(screen: import("./types").Screen) => T} select @param {(value: T) => Promise<unknown>} [send]
 * @param {{value: boolean}} [held] while true, the value stays as typed
 */
export function linked(place, select, send, held) {
  const typed = /** @type {import("@preact/signals").Signal<T>} */ (signal());
  const confirmed = computed(() => screen.value && JSON.stringify([screen.value.identity, select(screen.value)]));
  let sending = false;
  effect(() => {
    if (confirmed.value && !held?.value && !sending) typed.value = select(screen.peek());
  });

  async function sendLatest() {
    sending = true;
    for (let sent; send && sent !== typed.peek(); ) {
      const value = typed.peek();
      sent = value;
      await attempt(place, () => send(value)).catch(() => {});
    }
    sending = false;
  }

  /** @param {T} value */
  function set(value) {
    typed.value = value;
    if (!sending) ignoreFailure(sendLatest());
  }
  return { typed, set };
}

/** @param {string} place @param {string} name */
export const viewSetting = (place, name) =>
  linked(
    place,
    ({ controls }) => controls[name],
    (value) => show({ [name]: value }),
  );

export const prompt = viewSetting("prompt", "prompt");
export const steps = viewSetting("train", "steps");
export const nextSeed = viewSetting("rebuild", "next_seed");
export const recipe = linked("rebuild", (now) => now.recipe, undefined, hasDraft);
export const sampling = linked(
  "generate",
  (now) => now.sampling,
  (options) => ask("commands.set_sampling", { options }).then(() => show()),
);
export const timeline = linked(
  "train",
  (now) => now.shown_step,
  (step) => ask("commands.scrub", { step }).then(() => show()),
);

export const testText = signal("");

/** Move a control that needs no typing. @param {object} settings */
export const select = (settings) => ignoreFailure(attempt("prompt", () => show(settings)));
