// The presets as the form offers them: fitted to the data, and apart from the choice of family.
import { useEffect, useRef } from "preact/hooks";
import { unappliedSettings } from "../../../app/drafts.js";
import { recipe } from "../../../app/forms.js";
import { constants } from "../../../app/store.js";
import { useView } from "../../../app/views.js";

/** @typedef {Record<string, any>} Values */

/** @param {Values} changes */
export const changeForm = (changes) => recipe.set({ ...recipe.typed.peek(), ...changes });
/** @param {Values} values @param {string[]} names */
export const only = (values, names) => Object.fromEntries(names.map((name) => [name, values[name]]));
/** @param {Values} values @param {Values} others @param {string[]} names */
export const agree = (values, others, names) => names.every((name) => values[name] === others[name]);

/** The latest value that there was, so that a half-typed number blanks nothing. @template T @param {T | undefined} value */
export function useLast(value) {
  const last = useRef(value);
  last.current = value ?? last.current;
  return last.current;
}

/** @param {boolean} wanted @param {unknown} draftFacts changes when the draft does */
export function useSizes(wanted, draftFacts) {
  const { recipe: table, data, families } = constants.value;
  const values = recipe.typed.value;
  const ofFamily = Object.keys(families.lab);
  const ofSize = Object.keys(table).filter((name) => ![...ofFamily, "seed", "pinned"].includes(name));
  const fitted = useView(wanted ? "planning.presets" : null, { settings: only(values, Object.keys(data)) }, [
    draftFacts,
  ]);
  const presets = useLast(fitted.data) ?? constants.value.presets;
  const chosen = Object.keys(presets).find((name) => agree(presets[name], values, ofSize)) ?? "";

  // A size that was chosen follows the data: a list of names needs another window than a novel.
  const before = useRef({ presets, chosen });
  useEffect(() => {
    const { presets: old, chosen: was } = before.current;
    const isPlanning = draftFacts || Object.keys(unappliedSettings.peek()).length > 0;
    if (old !== presets && was && !chosen && isPlanning) changeForm(only(presets[was], ofSize));
    before.current = { presets, chosen };
  }, [presets, chosen]);

  /** A size brings its own architecture, unless the user has chosen one. @param {string} name */
  function choose(name) {
    const hasFamily =
      ofFamily.some((key) => key in unappliedSettings.peek()) && !agree(presets[chosen] ?? {}, values, ofFamily);
    changeForm(only(presets[name], hasFamily ? ofSize : [...ofSize, ...ofFamily]));
  }
  return { names: Object.keys(presets), chosen, choose };
}
