// The logit lens: a column for each position, a row for each depth of the residual stream.
import { fixed, percent, t } from "../text/language.js";

import { pen, slot } from "./pen.js";

/** @typedef {{first: number, query: number, labels: string[], guesses: string[][], shares: number[][]}} Lens */

const HEAD = 42;
const WIDEST_CELL = 72;
const DEEPEST_SHADE = 0.55; // that ink can still be read on

/** @param {number} depth */
const depthName = (depth) =>
  depth
    ? t(depth % 2 ? "inside.afterAttention" : "inside.afterFeedForward", { layer: Math.ceil(depth / 2) })
    : t("inside.name.embed");

/** @param {Lens} lens */
export const lensHeight = ({ guesses }) => HEAD + Math.max(guesses.length * 38, 250);

/** @type {import("./types").Drawing<Lens>} */
export const logitLens = {
  draw(context, { first, query, labels, guesses, shares }, { width, height }, theme) {
    const { write, box, outline } = pen(context, theme);
    const left = width < 420 ? 78 : 104;
    const cell = Math.min((width - left - 2) / labels.length, WIDEST_CELL);
    const row = (height - HEAD - 3) / guesses.length;
    const numbered = cell >= 30;
    const centred = { align: /** @type {const} */ ("center"), room: cell - 3 };
    labels.forEach((label, column) => {
      const x = left + (column + 0.5) * cell;
      write(String(first + column + 1), x, 8, { ...centred, size: 10 });
      write(label, x, 26, { ...centred, size: 16, colour: theme.ink, bold: first + column === query });
    });
    write(t("prompt"), left - 8, 26, { align: "right" });
    guesses.forEach((line, depth) => {
      const y = HEAD + (depth + 0.5) * row;
      write(depthName(depth), left - 8, y, { align: "right", room: left - 8 });
      line.forEach((guess, column) => {
        const [share, x] = [shares[depth][column], left + (column + 0.5) * cell];
        const lettering = { ...centred, colour: theme.ink };
        box(x - cell / 2 + 1, y - row / 2 + 1, cell - 2, row - 2, theme.signed(share * DEEPEST_SHADE), 3);
        write(guess, x, y - (numbered ? 7 : 0), { ...lettering, size: row > 45 ? 18 : 15 });
        if (numbered)
          write(share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`, x, y + (row > 45 ? 13 : 10), {
            ...lettering,
            size: 10.5,
          });
      });
    });
    outline(left + (query - first) * cell, HEAD, cell, row * guesses.length, theme.ink, 2);
    return {
      count: guesses.length * labels.length,
      columns: labels.length,
      start: (guesses.length - 1) * labels.length + query - first,
      at(x, y) {
        const [depth, column] = [
          slot(Math.max(y, HEAD), HEAD, row, guesses.length),
          slot(x, left, cell, labels.length),
        ];
        return depth === undefined || column === undefined ? undefined : depth * labels.length + column;
      },
      describe(index) {
        const [depth, at] = [Math.floor(index / labels.length), index % labels.length];
        const values = { label: labels[at], guess: guesses[depth][at], share: fixed(shares[depth][at], 4) };
        const text = t("inside.lensCell", { ...values, depth: depthName(depth) });
        return { text, x: left + (at + 0.5) * cell, y: HEAD + (depth + 0.5) * row };
      },
    };
  },

  table: ({ first, labels, guesses, shares }) => [
    [t("layer"), ...labels.map((label, at) => `${label} (${first + at + 1})`)],
    ...guesses.map((line, depth) => [
      depthName(depth),
      ...line.map((guess, at) => `${guess} ${percent(shares[depth][at])}`),
    ]),
  ],
};
