// The gradient's size in each tensor: a row for each kind of tensor, a column for each layer.
import { t } from "../text/language.js";
import { holds } from "./cells.js";
import { pen } from "./pen.js";

/** @typedef {{sizes: Record<string, number>, scale: number, tensor: string}} Gradients */

const LABELS = 104;
const HEAD = 26;
const ROW = 21;
const GAP = 10;
const KINDS = 17;
const EMBEDDINGS = 2; // the rows above the layers
export const GRADIENTS_HEIGHT = HEAD + KINDS * ROW + GAP + 2;

/** @type {import("./types").Drawing<Gradients>} */
export const gradientSizes = {
  draw(context, { sizes, scale, tensor }, { width }, theme) {
    const { write, box, outline } = pen(context, theme);
    const tensors = Object.entries(sizes).map(([name, size]) => {
      const [, layer, kind] = name.match(/^blocks\.(\d+)\.(.*)/) ?? ["", "0", name];
      return { name, size, kind, shared: kind === name, layer: Number(layer) };
    });
    const kinds = [...new Set(tensors.map(({ kind }) => kind))];
    const layers = 1 + Math.max(...tensors.map(({ layer }) => layer));
    const column = (width - LABELS) / layers;
    const numbered = column > 80;
    const boxes = tensors.map(({ kind, layer, shared }, index) => ({
      x: LABELS + layer * column,
      y: kinds.indexOf(kind) * ROW + (index < EMBEDDINGS ? 0 : HEAD + (shared ? GAP : 0)),
      width: (shared ? layers : 1) * column - 3,
      height: ROW,
    }));
    const fitting = tensors.map(({ size }, index) => (boxes[index].width - (numbered ? 46 : 3)) / (size || 1e-30));
    const unit = Math.min(...fitting); // one scale for all: the largest at which every bar fits its room
    for (let layer = 0; layer < layers; layer++)
      write(t("inside.layer", { layer: layer + 1 }), LABELS + layer * column, EMBEDDINGS * ROW + HEAD - 9, {
        room: column - 4,
      });
    tensors.forEach(({ name, size, kind, layer }, index) => {
      const [{ x, y }, length] = [boxes[index], size * unit];
      if (!layer) write(kind, LABELS - 8, y + ROW / 2, { align: "right", colour: theme.ink, room: LABELS - 8 });
      box(x, y, 1, ROW, theme.line);
      box(x, y + 4, length, ROW - 8, theme.signed(0.35));
      box(x, y + 4, Math.max(1, length * scale), ROW - 8, theme.red);
      if (numbered) write(size.toPrecision(2), x + length + 4, y + ROW / 2, { size: 11, room: 40 });
      if (name === tensor) outline(x - 2, y + 1, boxes[index].width + 2, ROW - 2, theme.ink);
    });
    return {
      count: tensors.length,
      start: Object.keys(sizes).indexOf(tensor),
      at: (x, y) => [...boxes.keys()].find((index) => holds(boxes[index], Math.max(x, LABELS), y)),
      describe(index) {
        const { name, size } = tensors[index];
        const text = `${name}: ${size.toPrecision(4)} · ${t("inside.afterClipping")} ${(size * scale).toPrecision(4)}`;
        return { text, x: boxes[index].x + size * unit, y: boxes[index].y + ROW / 2 };
      },
    };
  },

  table: ({ sizes, scale }) => [
    [t("inside.tensor"), t("inside.gradientSize"), t("inside.afterClipping")],
    ...Object.entries(sizes).map(([name, size]) => [name, size.toPrecision(4), (size * scale).toPrecision(4)]),
  ],
};
