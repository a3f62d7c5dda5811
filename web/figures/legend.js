// A legend: keys that flow on to as many lines as they need.
import { t } from "../text/language.js";
import { pen } from "./pen.js";

/** @typedef {import("./types").Key} Key @typedef {import("./types").Theme} Theme */

export const LEGEND_LINE = 18;
const LETTERING = { size: 11.5 };
const GAP = 14;
const RAMP = 72;

/** The keys of an attention matrix. @param {Theme} theme @param {boolean} masked @returns {Key[]} */
export const weightKeys = (theme, masked) => [
  { name: t("weight"), ramp: theme.weight, ends: ["0", "1"] },
  ...(masked ? [{ name: t("masked"), hatched: /** @type {const} */ (true) }] : []),
];

/**
 * Lays the keys out, so that a figure knows their height before it draws. They are centred, or stand to the right of a title.
 * @param {import("./types").Context} context @param {Theme} theme @param {Key[]} keys @param {number} width
 * @param {{title?: string, mostLines?: number}} [options] keys past the last line are only counted
 */
export function legend(context, theme, keys, width, { title, mostLines = Infinity } = {}) {
  const { measure, write, shorten, box, outline, hatch, curve, marker } = pen(context, theme);
  const lengthOf = (/** @type {string} */ text) => measure(text, LETTERING);

  /** @param {Key} key */
  function swatchWidth(key) {
    if ("ramp" in key) return RAMP + 14 + lengthOf(key.ends.join(""));
    return "look" in key && key.look.thickness !== 0 ? 27 : 18;
  }

  const lines = [{ used: title ? lengthOf(title) + GAP : 0, entries: /** @type {{key: Key, at: number}[]} */ ([]) }];
  let left = keys.length;
  for (const whole of keys) {
    const key = { ...whole, name: shorten(whole.name, width - swatchWidth(whole) - GAP, LETTERING) };
    const length = swatchWidth(key) + lengthOf(key.name);
    const counter = lines.length >= mostLines && left > 1 ? 2 * GAP : 0;
    if (lines[lines.length - 1].used + length + counter > width) {
      if (lines.length >= mostLines) break;
      lines.push({ used: 0, entries: [] });
    }
    const line = lines[lines.length - 1];
    line.entries.push({ key, at: line.used });
    line.used += length + GAP;
    left--;
  }

  /** @param {Key} key @param {number} x @param {number} y */
  function drawKey(key, x, y) {
    if ("ramp" in key) {
      write(`${key.name} ${key.ends[0]}`, x, y, LETTERING);
      const start = x + lengthOf(`${key.name} ${key.ends[0]}`) + 5;
      for (let along = 0; along < RAMP; along += 2) box(start + along, y - 5, 2.5, 10, key.ramp(along / (RAMP - 2)));
      return write(key.ends[1], start + RAMP + 5, y, LETTERING);
    }
    const wide = swatchWidth(key) - 5;
    write(key.name, x + wide + 5, y, LETTERING);
    if ("fill" in key) return box(x, y - 5, wide, 10, key.fill, 2);
    if ("hatched" in key) {
      hatch(x, y - 6, wide, 12);
      return outline(x, y - 6, wide, 12, theme.line, 1);
    }
    curve(
      [
        [x, y],
        [x + wide, y],
      ],
      key.look,
    );
    if (key.look.shape) marker(x + wide / 2, y, key.look);
  }

  /** @param {number} x @param {number} top */
  function draw(x, top) {
    if (title) write(title, x, top + LEGEND_LINE / 2, { ...LETTERING, room: width });
    lines.forEach(({ used, entries }, row) => {
      const [y, more] = [top + (row + 0.5) * LEGEND_LINE, row === lines.length - 1 && left ? `+${left}` : ""];
      const spare = Math.max(0, width - used + (more ? -lengthOf(more) : GAP - 1));
      const start = x + (title === undefined ? spare / 2 : spare);
      for (const { key, at } of entries) drawKey(key, start + at, y);
      if (more) write(more, start + used, y, LETTERING);
    });
  }

  return { height: keys.length || title ? lines.length * LEGEND_LINE : 0, draw };
}
