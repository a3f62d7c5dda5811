// The attention matrix: one row for each query, one column for each key.
import { fixed, t } from "../text/language.js";
import { pen, slot } from "./pen.js";

/** @typedef {import("../app/types").Reading} Reading */

const LABELS = 30;
const LEGEND = 30;
const LARGEST_CELL = 56;
const SMALLEST_LABELLED_CELL = 8;
const SMALLEST_NUMBERED_CELL = 30;

/** @param {Reading} reading @param {number} query @param {number} key */
export const isMasked = (reading, query, key) => reading.causal && key > query;

/** @param {Reading} reading @param {number} query @param {number} key */
export function describeCell(reading, query, key) {
  const { labels, weights, scores } = reading;
  const index = query * labels.length + key;
  return t(isMasked(reading, query, key) ? "maskedCell" : "attentionCell", {
    query: `${labels[query]} (${query + 1})`,
    key: `${labels[key]} (${key + 1})`,
    weight: fixed(weights[index], 4),
    score: fixed(scores[index], 3),
  });
}

/** @type {import("./types").Drawing<Reading>} */
export const attentionMatrix = {
  draw(context, reading, { width, height }, theme) {
    const { write, box, outline, hatch } = pen(context, theme);
    const { labels, weights, query } = reading;
    const count = labels.length;
    const cell = Math.min((width - LABELS - 2) / count, (height - LABELS - LEGEND) / count, LARGEST_CELL);
    const side = cell * count;
    const left = LABELS + (width - LABELS - side) / 2 - 1;
    const top = LABELS - 4 + (height - LABELS - LEGEND - side) / 2;
    const gap = cell >= SMALLEST_LABELLED_CELL ? 1 : -0.4; // tiny cells overlap, so that no seams show

    if (reading.causal) hatch(left, top, side, side);
    for (let row = 0; row < count; row++) {
      const seen = reading.causal ? row + 1 : count;
      const y = top + row * cell;
      box(left, y, seen * cell, cell, theme.paper);
      for (let key = 0; key < seen; key++) {
        const weight = weights[row * count + key];
        box(left + key * cell, y, cell - gap, cell - gap, theme.weight(weight));
        if (cell < SMALLEST_NUMBERED_CELL || (weight < 0.005 && row !== query)) continue;
        const colour = weight > 0.55 ? theme.paper : theme.ink;
        write(weight.toFixed(2), left + (key + 0.5) * cell, y + cell / 2, { size: 11, colour, align: "center" });
      }
    }
    const margin = gap > 0 ? 1 : 2; // a thin row must still show inside its outline
    outline(left - 1, top + query * cell - margin, side + 1, cell + 2 * margin - 1, theme.ink);

    const labelled = cell >= SMALLEST_LABELLED_CELL;
    const every = labelled ? 1 : 2 ** Math.ceil(Math.log2(28 / cell));
    for (let index = every - 1; index < count; index += every) {
      const text = labelled ? labels[index] : String(index + 1);
      const colour = index >= reading.trained_positions ? theme.amber : theme.ink;
      const lettering = {
        size: labelled ? Math.min(15, Math.max(cell - 3, 9)) : 11,
        colour,
        bold: labelled && index === query,
      };
      const middle = (index + 0.5) * cell;
      write(text, left + middle, top - 13, { ...lettering, align: "center", room: cell * every });
      write(text, left - 7, top + middle, { ...lettering, align: "right", room: LABELS - 6 });
    }
    const untrained = count - reading.trained_positions;
    if (untrained > 0) {
      box(left + side - untrained * cell, top - 4, untrained * cell, 2, theme.amber);
      box(left - 5, top + side - untrained * cell, 2, untrained * cell, theme.amber);
    }
    drawWeightLegend(context, theme, width, top + side + 20, reading.causal, untrained > 0);

    return {
      count: count * count,
      columns: count,
      start: query * count + query,
      at(x, y) {
        const row = slot(y, top, cell, count);
        const key = slot(Math.max(x, left), left, cell, count); // a row's label counts as its first cell
        return row === undefined || key === undefined ? undefined : row * count + key;
      },
      describe(index) {
        const [row, key] = [Math.floor(index / count), index % count];
        return { text: describeCell(reading, row, key), x: left + (key + 0.5) * cell, y: top + (row + 0.5) * cell };
      },
    };
  },

  table(reading) {
    const { labels, query, scores, weights } = reading;
    const rows = labels.map((label, key) => {
      const index = query * labels.length + key;
      const weight = isMasked(reading, query, key) ? t("masked") : fixed(weights[index], 4);
      return [labels[query], key + 1, label, fixed(scores[index], 4), weight];
    });
    return [[t("query"), t("position"), t("character"), t("scaledScore"), t("weight")], ...rows];
  },
};

/** Centred in `width`. @param {import("./types").Context} context @param {import("./types").Theme} theme @param {number} width @param {number} y @param {boolean} masked @param {boolean} untrained */
export function drawWeightLegend(context, theme, width, y, masked, untrained) {
  const { write, box, hatch, outline, measure } = pen(context, theme);
  const scale = untrained ? 48 : 96;
  const start = `${t("weight")} 0`;
  const keys = [...(masked ? ["masked"] : []), ...(untrained ? ["untrained"] : [])];
  const length = keys.reduce((sum, key) => sum + 32 + measure(t(key)), measure(start) + scale + 18);
  let x = Math.max(0, (width - length) / 2);
  write(start, x, y);
  x += measure(start) + 5;
  for (let along = 0; along < scale; along += 2) box(x + along, y - 5, 2.5, 10, theme.weight(along / (scale - 2)));
  write("1", x + scale + 5, y);
  x += scale + 27;
  for (const key of keys) {
    if (key === "masked") {
      hatch(x, y - 6, 13, 12);
      outline(x, y - 6, 13, 12, theme.line, 1);
    } else box(x, y - 1, 13, 2, theme.amber);
    write(t(key), x + 18, y);
    x += 32 + measure(t(key));
  }
}
