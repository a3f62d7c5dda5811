import { useState } from "preact/hooks";
import { ask } from "../../../app/link.js";
import { attempt, ignoreFailure } from "../../../app/refusals.js";
import { t } from "../../../text/language.js";
import { addRows, pairsBox, rowsOf, writeRows } from "./rows.js";

/** @typedef {import("./rows.js").Row} Row */

const PAGE = 8;
const SIDES = ["question", "answer"];

/** Enter goes on to the next cell, and Shift+Enter breaks the line. @param {KeyboardEvent & {currentTarget: HTMLTextAreaElement}} event */
function onEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  const cells = [...(event.currentTarget.closest("table")?.querySelectorAll("textarea") ?? [])];
  cells[cells.indexOf(event.currentTarget) + 1]?.focus();
}

/** It always ends in an empty row to type into. @param {{rows: Row[], onFocus: (index: number) => void}} props */
export function PairTable({ rows: filled, onFocus }) {
  /** @type {Row[]} */
  const rows = [...filled, ["", "", false]];
  const [wanted, setFirst] = useState(0);
  const last = Math.floor((rows.length - 1) / PAGE) * PAGE;
  const first = Math.min(wanted, last);
  // The last page may be two long, so that a short list is typed without turning one.
  const shown = rows.slice(first, rows.length - first <= 2 * PAGE ? undefined : first + PAGE);
  const end = first + shown.length;

  /** @param {number} index @param {number} column @param {string | boolean} value */
  function set(index, column, value) {
    writeRows(rows.with(index, /** @type {Row} */ (rows[index].with(column, value))));
    if (index === first + 2 * PAGE - 1) setFirst(first + PAGE); // the row that is being typed stays in view
  }

  /** Cells that were copied from a spreadsheet. @param {ClipboardEvent} event */
  function onPaste(event) {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/\S\t+\S/.test(text)) return;
    event.preventDefault();
    const read = () => ask("pairs.read", { encoding: "UTF-8" }, { data: new TextEncoder().encode(text) });
    ignoreFailure(attempt(pairsBox.fileId, async () => addRows(filled, rowsOf(await read()))));
  }

  return (
    <>
      <table class="pair-table">
        <thead>
          <tr>
            <td />
            {SIDES.map((side) => (
              <th scope="col">{t(`pairs.${side}`)}</th>
            ))}
            <th scope="col">{t("heldOut")}</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {shown.map((row, along) => {
            const [index, line] = [first + along, first + along + 1];
            return (
              <tr key={index}>
                <th scope="row">{line}</th>
                {SIDES.map((side, column) => (
                  <td>
                    <textarea
                      rows={1}
                      spellcheck={false}
                      aria-label={`${t(`pairs.${side}`)} ${line}`}
                      placeholder={index ? undefined : t(`pairs.such.${side}`)}
                      value={String(row[column])}
                      onInput={(event) => set(index, column, event.currentTarget.value)}
                      onFocus={() => onFocus(index)}
                      onKeyDown={onEnter}
                      onPaste={onPaste}
                    />
                  </td>
                ))}
                <td>
                  {index < filled.length && (
                    <input
                      type="checkbox"
                      aria-label={t("pairs.holdOut", { line })}
                      checked={row[2]}
                      onChange={(event) => set(index, 2, event.currentTarget.checked)}
                    />
                  )}
                </td>
                <td>
                  {index < filled.length && (
                    <button
                      type="button"
                      class="quiet"
                      aria-label={t("pairs.delete", { line })}
                      onClick={() => writeRows(rows.toSpliced(index, 1))}
                    >
                      ×
                    </button>
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {shown.length < rows.length && (
        <div class="row">
          <span class="note">
            {t("pairs.shown", { first: first + 1, last: Math.min(end, filled.length), count: filled.length })}
          </span>
          {[
            ["previous", Math.max(first - PAGE, 0)],
            ["next", end < rows.length ? end : first],
            ["end", Math.max(last - PAGE, 0)],
          ].map(([name, to]) => (
            <button
              type="button"
              class="link"
              data-repeats
              aria-disabled={to === first}
              onClick={() => setFirst(Number(to))}
            >
              {t(`pairs.${name}`)}
            </button>
          ))}
        </div>
      )}
    </>
  );
}
