// A test text in lines, each character shaded by its loss.
import { fixed, t } from "../text/language.js";
import { pen, slot } from "./pen.js";

/** @typedef {{labels: string[], losses: Float32Array, uniform: number}} Data the first character has no loss */

const CELL = { width: 20, height: 26 };

/** @param {number} width */
const columnsIn = (width) => Math.max(1, Math.floor(width / CELL.width));

/** @param {Data} data @param {number} width */
export const scoredHeight = (data, width) => Math.ceil(data.labels.length / columnsIn(width)) * CELL.height;

/** @param {Data} data @param {number} index */
const lossAt = ({ losses }, index) => (index ? fixed(losses[index - 1], 4) : "–");

/** @type {import("./types").Drawing<Data>} */
export const scoredText = {
  draw(context, data, { width }, theme) {
    const { write, box } = pen(context, theme);
    const { labels, losses, uniform } = data;
    const columns = columnsIn(width);
    /** @param {number} index */
    const corner = (index) => [(index % columns) * CELL.width, Math.floor(index / columns) * CELL.height];
    labels.forEach((label, index) => {
      const [x, y] = corner(index);
      const surprise = index ? Math.min(losses[index - 1] / (1.5 * uniform), 1) : 0;
      if (index) box(x, y + 1, CELL.width - 1, CELL.height - 3, theme.signed(surprise), 3);
      const colour = surprise > 0.7 ? theme.paper : theme.ink;
      write(label, x + CELL.width / 2, y + CELL.height / 2, {
        size: 14,
        colour,
        align: "center",
        room: CELL.width - 2,
      });
    });
    return {
      count: labels.length,
      columns,
      at(x, y) {
        const index = Math.floor(y / CELL.height) * columns + (slot(x, 0, CELL.width, columns) ?? labels.length);
        return index >= 0 && index < labels.length ? index : undefined;
      },
      describe(index) {
        const [x, y] = corner(index);
        return {
          text: `${labels[index]} (${index + 1}): ${lossAt(data, index)}`,
          x: x + CELL.width / 2,
          y: y + CELL.height / 2,
        };
      },
    };
  },

  table: (data) => [
    [t("position"), t("character"), t("lossAxis")],
    ...data.labels.map((label, index) => [index + 1, label, lossAt(data, index)]),
  ],
};
