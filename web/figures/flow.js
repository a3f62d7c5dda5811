// Tokens set in lines like text, each in a box of its own.
import { legible } from "../text/glyphs.js";
import { holds } from "./cells.js";
import { pen } from "./pen.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{label: string, fill?: string, ink: string, bold?: boolean, framed?: boolean}} Look */

const CELL = { width: 20, height: 26 };

/** A token of several characters gets a wider box. @param {string[]} labels @param {number} room @returns {Box[]} */
function flowed(labels, room) {
  let [x, y] = [0, 0];
  return labels.map((label) => {
    const letters = [...legible(label)].reduce((sum, letter) => sum + (letter < "\u2000" ? 8.5 : 14), 5);
    const width = Math.min(Math.max(letters, CELL.width), room);
    if (x + width > room) [x, y] = [0, y + CELL.height];
    x += width;
    return { x: x - width, y, width, height: CELL.height };
  });
}

/** @param {string[]} labels @param {number} width */
export const flowHeight = (labels, width) => (flowed(labels, width).at(-1)?.y ?? 0) + CELL.height;

/**
 * @param {import("./types").Context} context @param {import("./types").Theme} theme @param {number} width
 * @param {Look[]} tokens @param {(index: number) => string} describe @returns {import("./types").Marks}
 */
export function drawFlow(context, theme, width, tokens, describe) {
  const { write, shorten, box } = pen(context, theme);
  const boxes = flowed(
    tokens.map(({ label }) => label),
    width,
  );
  const middle = (/** @type {number} */ index) => ({
    x: boxes[index].x + boxes[index].width / 2,
    y: boxes[index].y + CELL.height / 2,
  });
  tokens.forEach(({ label, fill, ink, bold, framed }, index) => {
    const { x, y, width: wide } = boxes[index];
    const edge = framed ? 1.5 : 0;
    if (framed) box(x, y + 1, wide - 1, CELL.height - 3, theme.ink, 4);
    if (fill) box(x + edge, y + 1 + edge, wide - 1 - 2 * edge, CELL.height - 3 - 2 * edge, fill, 3);
    const room = wide - 3 - 4 * edge;
    const lettering = { size: 14, colour: ink, bold, room, align: /** @type {const} */ ("center") };
    write(shorten(label, room, { size: 10 }), middle(index).x - 0.5, middle(index).y, lettering);
  });
  return {
    count: tokens.length,
    columns: boxes.filter(({ y }) => !y).length,
    at: (x, y) => [...boxes.keys()].find((index) => holds(boxes[index], x, y)),
    describe: (index) => ({ text: describe(index), ...middle(index) }),
  };
}
