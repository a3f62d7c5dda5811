import { applies, recipe } from "../../app/forms.js";
import { constants } from "../../app/store.js";
import { Settings } from "../../controls/Fields.jsx";
import { t } from "../../text/language.js";

/** How the next rebuild turns its text into training data. @param {{applied: import("../../app/types").DataSettings}} props what it takes unless told otherwise */
export function DataSettings({ applied }) {
  const table = constants.value.data;
  const base = /** @type {Record<string, unknown>} */ ({ ...applied });
  const values = { ...base, ...recipe.typed.value };
  /** @param {Record<string, unknown>} typed */
  const set = (typed) =>
    recipe.set(Object.fromEntries(Object.entries(typed).filter(([name, value]) => value !== base[name])));
  const names = Object.keys(table).filter((name) => applies(name, values));
  return (
    <details>
      <summary>{t("dataSettings")}</summary>
      <Settings controls={table} form={{ typed: { value: values }, set }} names={names} />
    </details>
  );
}
