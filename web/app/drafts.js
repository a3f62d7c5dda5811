// The boxes and forms of the open workspace. Python keeps them; this copy runs ahead of it by a keystroke.
import { computed, signal } from "@preact/signals";
import { ask, keep } from "./link.js";

/** @typedef {import("./types").Boxes} Boxes */

/** @type {import("@preact/signals").Signal<Boxes>} */
export const boxes = signal({
  stamp: "",
  workspace: "",
  corpus: null,
  set_aside: 0,
  settings: {},
  texts: {},
  applied: { text: "", whole: true, is_list: false },
  scored: "",
});
/** For each fetch under way, the edits that its answer will lack. @type {Set<((boxes: Boxes) => Partial<Boxes>)[]>} */
const overtaking = new Set();

/** The corpus box, once it differs from the applied corpus. */
export const draft = computed(() => boxes.value.corpus);
export const appliedCorpus = computed(() => boxes.value.applied);
export const scoredTestText = computed(() => boxes.value.scored);
export const draftsSetAside = computed(() => boxes.value.set_aside);
/** Where the model form differs from the applied recipe. */
export const unappliedSettings = computed(() => boxes.value.settings);

export async function fetchDrafts() {
  /** @type {((boxes: Boxes) => Partial<Boxes>)[]} */
  const edits = [];
  overtaking.add(edits);
  const fetched = await ask("drafts.boxes", { known: boxes.peek().stamp }).finally(() => overtaking.delete(edits));
  if (!fetched) return;
  if (fetched.workspace === boxes.peek().workspace) for (const edit of edits) Object.assign(fetched, edit(fetched));
  boxes.value = fetched;
}

/** Show an edit at once. @param {(boxes: Boxes) => Partial<Boxes>} edit @returns {{workspace: string}} */
function edited(edit) {
  for (const edits of overtaking) edits.push(edit);
  boxes.value = { ...boxes.peek(), ...edit(boxes.peek()), stamp: "" };
  return { workspace: boxes.peek().workspace };
}

const untilRestarted = () => {}; // only a restart fails these, and then the journal repeats them

/** A draft that is replaced as a whole is set aside. @param {string | null} text @param {boolean} [asAWhole] */
export function writeDraft(text, asAWhole = false) {
  keep("drafts.write_corpus", { ...edited(() => ({ corpus: text })), text, as_a_whole: asAWhole }).then(
    ({ result }) => result !== draftsSetAside.peek() && edited(() => ({ set_aside: result })),
    untilRestarted,
  );
}

export const bringBackDraft = () =>
  keep("drafts.bring_back_corpus", { workspace: boxes.peek().workspace }).then(fetchDrafts).catch(untilRestarted);

/** @param {Boxes["settings"]} settings */
export function writeSettings(settings) {
  keep("drafts.write_settings", { ...edited(() => ({ settings })), settings }).catch(untilRestarted);
}

/** Any other box or editor, read and written like a signal. @param {string} name @param {string} [initial] */
export function draftText(name, initial = "") {
  const text = computed(() => boxes.value.texts[name] ?? initial);
  return {
    peek: () => text.peek(),
    get value() {
      return text.value;
    },
    set value(typed) {
      const place = edited(({ texts }) => ({ texts: { ...texts, [name]: typed } }));
      keep("drafts.write_text", { ...place, name, text: typed }).catch(untilRestarted);
    },
  };
}
