// One tile for each head: its attention matrix, or what zeroing it costs.
import { fixed, percent, t } from "../text/language.js";
import { cells, DEEPEST_SHADE, holds, largest } from "./cells.js";
import { legend, weightKeys } from "./legend.js";
import { pen } from "./pen.js";

/** @typedef {import("../app/types").AllHeads & {selected: number, zeroed: number | null}} Heads */
/** @typedef {import("../app/types").HeadImportance & {zeroed: number | null}} Importance */

const SMALLEST_TILE = 36;
const ROOMY_TILE = 130;
const LARGEST_TILE = 230;
const LABEL = 20;
const FOOT = 24;
const SMALLEST_FULL_CHANGE = 0.1; // so that an untrained model's noise does not look important

/** @param {number} index layer × heads + head @param {number} heads */
export const headName = (index, heads) =>
  t("layerHead", { layer: Math.floor(index / heads) + 1, head: (index % heads) + 1 });

/** A row holds a whole layer if it can: several when heads are few, a part when they are many. @param {number} count @param {number} heads @param {number} width */
function tiles(count, heads, width) {
  const layersInRow = Math.max(1, Math.floor(width / (heads * ROOMY_TILE)));
  const columns = Math.min(count, Math.ceil(heads / Math.ceil((heads * SMALLEST_TILE) / width)) * layersInRow);
  const pitch = Math.min(width / columns, LARGEST_TILE);
  const side = pitch - Math.max(6, pitch / 9);
  const left = (width - columns * pitch + pitch - side) / 2;
  const rowHeight = side + LABEL + 6;
  const boxes = Array.from({ length: count }, (_, index) => ({
    x: left + (index % columns) * pitch,
    y: Math.floor(index / columns) * rowHeight + LABEL,
    width: side,
    height: side,
  }));
  return { boxes, columns, side, bottom: Math.ceil(count / columns) * rowHeight };
}

/** @param {import("../app/types").AllHeads} data @param {number} width */
export const allHeadsHeight = (data, width) => tiles(data.pictures.length, data.heads, width).bottom + FOOT;
/** @param {import("../app/types").HeadImportance} data @param {number} width */
export const importanceHeight = (data, width) => tiles(data.loss_changes.length, data.heads, width).bottom + FOOT;

/**
 * Names the tiles, rings the chosen one, flags the zeroed one, and makes them the figure's marks.
 * @param {ReturnType<typeof pen>} strokes @param {import("./types").Theme} theme @param {ReturnType<typeof tiles>} layout
 * @param {{heads: number, zeroed: number | null}} data @param {number | null} chosen @param {(index: number) => string} about
 * @returns {import("./types").Marks}
 */
function named({ write, outline, area }, theme, { boxes, columns, side }, { heads, zeroed }, chosen, about) {
  boxes.forEach(({ x, y }, index) => {
    const name = side > 90 ? headName(index, heads) : `${Math.floor(index / heads) + 1}.${(index % heads) + 1}`;
    const colour = index === chosen ? theme.ink : theme.muted;
    write(name, x, y - 11, { size: side > 50 ? 12 : 10, colour, bold: index === chosen, room: side });
    if (index === chosen) outline(x - 2.5, y - 2.5, side + 5, side + 5, theme.ink, 2);
    if (index === zeroed)
      area(
        [
          [x, y],
          [x + side / 4, y],
          [x, y + side / 4],
        ],
        theme.amber,
      );
  });
  return {
    count: boxes.length,
    columns,
    start: chosen ?? 0,
    at(x, y) {
      const index = boxes.findIndex((box) => holds(box, x, y));
      return index < 0 ? undefined : index;
    },
    describe: (index) => ({
      text: `${headName(index, heads)} · ${about(index)}${index === zeroed ? ` · ${t("headZeroed")}` : ""}`,
      x: boxes[index].x + side / 2,
      y: boxes[index].y,
    }),
  };
}

/** @type {import("./types").Drawing<Heads>} */
export const allHeads = {
  draw(context, data, { width }, theme) {
    const { pictures, labels, query, causal } = data;
    const layout = tiles(pictures.length, data.heads, width);
    const { matrix } = cells(context, theme);
    layout.boxes.forEach(({ x, y }, index) => {
      matrix(pictures[index].cells, x, y, layout.side, theme.weight, causal, Math.floor(query / data.factor));
    });
    legend(context, theme, weightKeys(theme, causal), width).draw(0, layout.bottom + 3);
    return named(pen(context, theme), theme, layout, data, data.selected, (index) => {
      const { key, weight } = pictures[index];
      return t("inside.looksMost", {
        query: labels[query],
        key: `${labels[key]} (${key + 1})`,
        weight: fixed(weight, 4),
      });
    });
  },

  table: ({ pictures, heads, labels, query }) => [
    [t("head"), t("query"), t("inside.strongestKey"), t("position"), t("weight")],
    ...pictures.map(({ key, weight }, at) => [
      headName(at, heads),
      labels[query],
      labels[key],
      key + 1,
      fixed(weight, 4),
    ]),
  ],
};

/** @param {number} change @param {number} digits */
const signed = (change, digits) => (Number(change.toFixed(digits)) > 0 ? "+" : "") + fixed(change, digits);
/** @param {number | null} accuracy */
const withAccuracy = (accuracy) => (accuracy === null ? "" : ` · ${t("accuracy")} ${percent(accuracy)}`);

/** @type {import("./types").Drawing<Importance>} */
export const headImportance = {
  draw(context, data, { width }, theme) {
    const strokes = pen(context, theme);
    const { loss_changes: changes, accuracies } = data;
    const layout = tiles(changes.length, data.heads, width);
    const { side } = layout;
    const full = Math.max(largest(changes), SMALLEST_FULL_CHANGE);
    layout.boxes.forEach(({ x, y }, index) => {
      const [shade, accuracy] = [changes[index] / full, accuracies[index]];
      const lettering = { colour: theme.ink, align: /** @type {const} */ ("center"), room: side - 4 };
      const twoLines = accuracy !== null && side > 50;
      const size = Math.min(28, Math.max(10, side / 4.5));
      strokes.box(x, y, side, side, theme.signed(shade * DEEPEST_SHADE), 3);

      const change = signed(changes[index], side > 50 ? 3 : 2);
      strokes.write(change, x + side / 2, y + side / 2 - (twoLines ? 9 : 0), { ...lettering, size, bold: side > 50 });
      if (!twoLines) return;
      const right = side > 100 ? `${t("accuracy")} ${percent(accuracy)}` : percent(accuracy);
      strokes.write(right, x + side / 2, y + side / 2 + size / 2 + 4, { ...lettering, size: side > 100 ? 13 : 11 });
    });
    const whole = t("inside.allHeadsOn", { loss: fixed(data.loss, 3) }) + withAccuracy(data.accuracy);
    strokes.write(whole, width / 2, layout.bottom + FOOT / 2, { align: "center", room: width });
    const about = (/** @type {number} */ index) =>
      `${t("inside.lossChange")} ${signed(changes[index], 4)}${withAccuracy(accuracies[index])}`;
    return named(strokes, theme, layout, data, data.zeroed, about);
  },

  table: ({ loss_changes: changes, accuracies, accuracy, heads }) => [
    [t("head"), t("inside.lossChange"), ...(accuracy === null ? [] : [t("accuracy")])],
    ...accuracies.map((right, at) => [
      headName(at, heads),
      signed(changes[at], 4),
      ...(right === null ? [] : [percent(right)]),
    ]),
  ],
};
