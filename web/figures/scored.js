// A test text in lines, each character shaded by its loss.
import { legible } from "../text/glyphs.js";
import { fixed, t } from "../text/language.js";
import { holds, inkOn } from "./cells.js";
import { pen } from "./pen.js";

/** @typedef {{labels: string[], losses: Float32Array, uniform: number}} Data the first label has no loss */

const CELL = { width: 20, height: 26 };

/** A box for each label, in lines. A token of several characters gets a wider one. @param {Data} data @param {number} room */
function flowed({ labels }, room) {
  let [x, y] = [0, 0];
  return labels.map((label) => {
    const letters = [...legible(label)].reduce((sum, letter) => sum + (letter < "\u2000" ? 8.5 : 14), 5);
    const width = Math.min(Math.max(letters, CELL.width), room);
    if (x + width > room) [x, y] = [0, y + CELL.height];
    x += width;
    return { x: x - width, y, width, height: CELL.height };
  });
}

/** @param {Data} data @param {number} width */
export const scoredHeight = (data, width) => (flowed(data, width).at(-1)?.y ?? 0) + CELL.height;

/** @param {Data} data @param {number} index */
const lossAt = ({ losses }, index) => (index ? fixed(losses[index - 1], 4) : "–");

/** @type {import("./types").Drawing<Data>} */
export const scoredText = {
  draw(context, data, { width }, theme) {
    const { write, shorten, box } = pen(context, theme);
    const { labels, losses, uniform } = data;
    const boxes = flowed(data, width);
    const middle = (/** @type {number} */ index) => ({
      x: boxes[index].x + boxes[index].width / 2,
      y: boxes[index].y + CELL.height / 2,
    });
    boxes.forEach(({ x, y, width: wide }, index) => {
      const surprise = index ? Math.min(losses[index - 1] / (1.5 * uniform), 1) : 0;
      if (index) box(x, y + 1, wide - 1, CELL.height - 3, theme.signed(surprise), 3);
      const lettering = { size: 14, colour: inkOn(theme, surprise), room: wide - 3 };
      write(shorten(labels[index], lettering.room, { size: 10 }), middle(index).x, middle(index).y, {
        ...lettering,
        align: "center",
      });
    });
    return {
      count: labels.length,
      columns: boxes.filter(({ y }) => !y).length,
      at: (x, y) => [...boxes.keys()].find((index) => holds(boxes[index], x, y)),
      describe: (index) => ({ text: `${labels[index]} (${index + 1}): ${lossAt(data, index)}`, ...middle(index) }),
    };
  },

  table: (data) => [
    [t("position"), t("character"), t("lossAxis")],
    ...data.labels.map((label, index) => [index + 1, label, lossAt(data, index)]),
  ],
};
