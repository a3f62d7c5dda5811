import { spellNumber } from "../../figures/ticks.js";
import { t, words } from "../../text/language.js";

/** A setting's value, in the words that the model form uses. @param {unknown} value */
export function spellValue(value) {
  if (typeof value === "boolean") return t(value ? "compare.on" : "compare.off");
  if (typeof value === "number") return spellNumber(value);
  return words(`choice.${value}`) ? t(`choice.${value}`) : String(value || "–");
}
