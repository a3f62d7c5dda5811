// What `show(array)` draws in the console: a vector as bars, a matrix as cells. Indices count from 0, as in Python.
import { t } from "../text/language.js";
import { inkOn, largest } from "./cells.js";
import { frame } from "./frame.js";
import { pen } from "./pen.js";

/** @typedef {{shape: number[], values: Float64Array}} Shown */

const [WIDEST_CELL, TALLEST_CELL, NUMBERED_CELL] = [56, 28, 36];
const TABLE_CELLS = 10_000;

/** @param {number} value @param {number} digits */
const spelled = (value, digits) =>
  String(Number(value.toPrecision(digits)))
    .replace("Infinity", "∞")
    .replace(/^-/, "−");
/** @param {number} count */
const indices = (count) => Array.from({ length: count }, (_, index) => String(index));

/** @param {Shown} shown */
export const arrayHeight = ({ shape }) => (shape.length === 1 ? 170 : Math.min(70 + shape[0] * TALLEST_CELL, 340));

/** @type {import("./types").Drawing<Shown>["draw"]} */
function drawVector(context, { values }, size, theme) {
  const { box, hatch } = pen(context, theme);
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
  const { x, y, top, height, cell, slotAt } = frame(context, theme, size, {
    x: { labels: indices(values.length), pitch: WIDEST_CELL, size: 11, below: true },
    y: { domain: [low, high > low ? high : 1] },
  });
  const width = Math.max(cell.width * 0.8, 1);
  const end = (/** @type {number} */ index) => y(Number.isFinite(values[index]) ? values[index] : 0);
  values.forEach((value, index) => {
    const [left, length] = [x(index + 0.5) - width / 2, Math.abs(end(index) - y(0))];
    if (!Number.isFinite(value)) hatch(left, top, width, height);
    else box(left, Math.min(end(index), y(0)), width, Math.max(length, 1), theme.signed(Math.sign(value)));
  });
  return {
    count: values.length,
    columns: values.length,
    at: slotAt,
    describe: (index) => ({ text: `[${index}] ${spelled(values[index], 6)}`, x: x(index + 0.5), y: end(index) }),
  };
}

/** @type {import("./types").Drawing<Shown>["draw"]} */
function drawMatrix(context, { shape: [rows, columns], values }, size, theme) {
  const { box, hatch, write } = pen(context, theme);
  const finite = values.filter(Number.isFinite);
  const full = finite.some(Boolean) ? largest(finite) : 1;
  const { x, y, width, height, cell, slotAt } = frame(context, theme, size, {
    x: { labels: indices(columns), pitch: WIDEST_CELL, size: 11 },
    y: { labels: indices(rows), pitch: TALLEST_CELL, size: 11 },
    keys: [
      { name: "", ramp: (share) => theme.signed(2 * share - 1), ends: [spelled(-full, 3), spelled(full, 3)] },
      ...(finite.length < values.length ? [{ name: t("notFinite"), hatched: /** @type {const} */ (true) }] : []),
    ],
  });
  const gap = Math.min(cell.width, cell.height) >= 9 ? 1 : -0.4;
  if (finite.length < values.length) hatch(x(0), y(0), width - gap, height - gap);
  values.forEach((value, index) => {
    if (!Number.isFinite(value)) return;
    const [left, top] = [x(index % columns), y(Math.floor(index / columns))];
    box(left, top, cell.width - gap, cell.height - gap, theme.signed(value / full));
    if (cell.width < NUMBERED_CELL || cell.height < 15) return;
    const lettering = { size: 11, colour: inkOn(theme, value / full), room: cell.width - 4 };
    write(spelled(value, 3), left + cell.width / 2, top + cell.height / 2, { ...lettering, align: "center" });
  });
  return {
    count: values.length,
    columns,
    at: slotAt,
    describe(index) {
      const [row, column] = [Math.floor(index / columns), index % columns];
      return { text: `[${row}, ${column}] ${spelled(values[index], 6)}`, x: x(column + 0.5), y: y(row + 0.5) };
    },
  };
}

/** @type {import("./types").Drawing<Shown>} */
export const shownArray = {
  draw: (context, shown, size, theme) =>
    (shown.shape.length === 1 ? drawVector : drawMatrix)(context, shown, size, theme),

  table({ shape: [rows, columns = 1], values }) {
    const listed = Math.min(rows, Math.ceil(TABLE_CELLS / columns));
    const line = (/** @type {number} */ row) => values.subarray(row * columns, (row + 1) * columns);
    return [
      ["#", ...(columns > 1 ? indices(columns) : [t("shownValue")])],
      ...indices(listed).map((name, row) => [name, ...Array.from(line(row), (value) => spelled(value, 6))]),
      ...(listed < rows ? [["…"]] : []),
    ];
  },
};
