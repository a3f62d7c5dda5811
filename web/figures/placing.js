// Labels inside a plot. None covers another or leaves the plot, and no line runs through one.
import { overlap } from "./cells.js";
import { pen } from "./pen.js";

/** @typedef {import("./types").Box} Box */

/** @param {import("./types").Context} context @param {import("./types").Theme} theme @param {Box} bounds */
export function placing(context, theme, bounds) {
  const { measure, write, shorten, box } = pen(context, theme);
  /** @type {Box[]} */
  const labels = [];
  /** @type {Box[]} */
  const strokes = [];

  /** Labels keep off this line if they can. @param {number[][]} points */
  function avoid(points) {
    points.forEach(([x, y], index) => {
      const [fromX, fromY] = points[Math.max(0, index - 1)];
      const [width, height] = [Math.abs(x - fromX) + 2, Math.abs(y - fromY) + 2];
      strokes.push({ x: Math.min(x, fromX) - 1, y: Math.min(y, fromY) - 1, width, height });
    });
  }

  /**
   * Writes at the first spot that hides the fewest lines, on a patch of clean paper. So call it after drawing them.
   * @param {string} whole @param {(width: number, height: number) => number[][]} spots the middles that a label of that size might have
   * @param {import("./types").Lettering} [style]
   * @returns {number | undefined} which spot it took; none if other labels hold them all
   */
  function label(whole, spots, style) {
    const lettering = { size: 11, ...style };
    const text = shorten(whole, (lettering.room ?? bounds.width) - 4, lettering);
    const [width, height] = [measure(text, lettering) + 4, lettering.size + 2];
    const free = spots(width, height)
      .map(([x, y], index) => ({
        index,
        x: within(x - width / 2, bounds.x, bounds.width - width),
        y: within(y - height / 2, bounds.y, bounds.height - height),
        width,
        height,
      }))
      .filter((spot) => !labels.some((other) => overlap(spot, other)));
    const hidden = free.map((spot) => strokes.filter((stroke) => overlap(spot, stroke)).length);
    const best = free[hidden.indexOf(Math.min(...hidden))];
    if (!best) return undefined;
    labels.push(best);
    box(best.x, best.y, width, height, theme.paper, 2);
    write(text, best.x + 2, best.y + height / 2, { ...lettering, align: "left" });
    return best.index;
  }

  return { avoid, label };
}

/** @param {number} value @param {number} start @param {number} length */
export const within = (value, start, length) => Math.max(start, Math.min(value, start + length));
