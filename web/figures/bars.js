// Next-character probabilities: red bars for the model, thin dark lines for the baseline.
import { fixed, percent, t } from "../text/language.js";
import { pen, slot } from "./pen.js";

/** @typedef {import("../app/types").Reading["bars"]} Bars */

const AXIS = 22;
const LABELS = 44;
const NUMBERS = 56;
const TALLEST_ROW = 40;

/** @type {import("./types").Drawing<Bars>} */
export const probabilityBars = {
  draw(context, bars, { width, height }, theme) {
    const { write, box, line } = pen(context, theme);
    const row = Math.min((height - AXIS) / bars.length, TALLEST_ROW);
    const span = width - LABELS - NUMBERS;
    const bottom = row * bars.length;
    const thickness = Math.min(row * 0.56, 20);
    for (const share of [0, 0.5, 1]) {
      const x = LABELS + share * span;
      line(
        [
          [x, 0],
          [x, bottom],
        ],
        share ? theme.faint : theme.line,
      );
      write(`${share * 100}%`, x, bottom + 12, { size: 11, align: "center" });
    }
    bars.forEach(({ label, now, baseline }, index) => {
      const y = (index + 0.5) * row;
      const first = index === 0;
      write(label, LABELS - 10, y, {
        size: Math.min(17, row - 4),
        bold: first,
        colour: theme.ink,
        align: "right",
        room: LABELS - 10,
      });
      box(LABELS, y - thickness / 2, Math.max(now * span, 1), thickness, theme.red, 2);
      if (baseline !== null) box(LABELS + baseline * span - 1, y - thickness / 2 - 4, 2, thickness + 8, theme.ink);
      write(percent(now), width - 1, y, {
        size: 13,
        bold: first,
        colour: first ? theme.ink : theme.muted,
        align: "right",
      });
    });
    return {
      count: bars.length,
      at: (_, y) => slot(y, 0, row, bars.length),
      describe(index) {
        const { label, now, baseline } = bars[index];
        const before = baseline === null ? "" : ` · ${t("baseline")} ${baseline.toPrecision(5)}`;
        return { text: `${label}: ${now.toPrecision(5)}${before}`, x: LABELS + now * span, y: (index + 0.5) * row };
      },
    };
  },

  table: (bars) => [
    [t("character"), t("probability"), t("baseline")],
    ...bars.map(({ label, now, baseline }) => [label, fixed(now, 6), baseline === null ? "–" : fixed(baseline, 6)]),
  ],
};
