// Where the ticks of an axis fall, and how they are spelled.
import { scaleLinear, scaleLog } from "d3-scale";
import { count } from "../text/language.js";

/** @typedef {import("./types").NumberAxis} NumberAxis */

/** Which multiples of each power of ten get a tick, from many to few. */
const MULTIPLES = [[1, 2, 3, 5], [1, 2, 5], [1, 3], [1]];
const NARROW_LOG = 5; // a log axis whose ends are within this factor takes ordinary ticks

/** @param {NumberAxis} axis @param {number[]} range */
export const scaleOf = ({ log, domain }, range) => (log ? scaleLog(domain, range) : scaleLinear(domain, range));

/** @param {number} value */
export function spellNumber(value) {
  const size = Number(Math.abs(value).toPrecision(7));
  const digits = size >= 1e6 || (size && size < 1e-4) ? size.toExponential().replace("+", "") : count(size);
  return (value < 0 ? `-${digits}` : digits).replaceAll("-", "−");
}

/** @param {NumberAxis} axis @param {number} most @returns {number[][]} from many ticks to few */
function choices({ domain: [low, high], log }, most) {
  if (!log || high / low < NARROW_LOG)
    return Array.from({ length: most }, (_, fewer) => scaleLinear([low, high], [0, 1]).ticks(most - fewer));
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, index) => first + index);
  return [
    ...MULTIPLES.map((multiples) => powers.flatMap((power) => multiples.map((each) => Number(`${each}e${power}`)))),
    ...[2, 3, 5, 10].map((every) => powers.filter((power) => power % every === 0).map((power) => Number(`1e${power}`))),
  ].map((values) => values.filter((value) => value >= low && value <= high));
}

/**
 * As many ticks as have room, with `gap` between their labels.
 * @param {NumberAxis} axis @param {number} length of the axis @param {number} gap @param {(text: string) => number} extent of a label along it
 */
export function ticksOf(axis, length, gap, extent) {
  const place = scaleOf(axis, [0, length]);
  const spelled = choices(axis, Math.max(2, Math.floor(length / gap / 2))).map((values) =>
    values
      .filter((value) => !axis.whole || Number.isInteger(value))
      .map((value) => ({ value, text: (axis.format ?? spellNumber)(value) })),
  );
  const roomy = spelled.find((ticks) =>
    ticks.slice(1).every(({ value, text }, before) => {
      const apart = place(value) - place(ticks[before].value);
      return apart >= gap + (extent(text) + extent(ticks[before].text)) / 2;
    }),
  );
  return roomy ?? spelled[0].slice(0, 1);
}
