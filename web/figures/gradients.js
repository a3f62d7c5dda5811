// The gradient's size in each tensor: a row for each kind of tensor, a column for each layer.
import { t } from "../text/language.js";
import { holds } from "./cells.js";
import { frame } from "./frame.js";
import { pen } from "./pen.js";

/** @typedef {{sizes: Record<string, number>, scale: number, tensor: string}} Gradients */

const ROW = 21;
const HEAD = 24;

/** The tensors with their rows and columns. One that belongs to no layer spans all the columns. @param {Gradients} data */
function arranged({ sizes }) {
  const tensors = Object.entries(sizes).map(([name, size]) => {
    const [, layer, kind] = name.match(/^blocks\.(\d+)\.(.*)/) ?? ["", "0", name];
    return { name, size, kind, shared: kind === name, layer: Number(layer) };
  });
  const kinds = [...new Set(tensors.map(({ kind }) => kind))];
  return { tensors, kinds, layers: 1 + Math.max(...tensors.map(({ layer }) => layer)) };
}

/** @param {Gradients} data */
export const gradientsHeight = (data) => HEAD + arranged(data).kinds.length * ROW;

/** @type {import("./types").Drawing<Gradients>} */
export const gradientSizes = {
  draw(context, data, room, theme) {
    const { write, box, outline } = pen(context, theme);
    const { sizes, scale, tensor } = data;
    const { tensors, kinds, layers } = arranged(data);
    const names = Array.from({ length: layers }, (_, layer) =>
      layers < 4 ? t("inside.layer", { layer: layer + 1 }) : `${layer + 1}`,
    );
    const plot = frame(context, theme, room, {
      x: layers > 1 ? { labels: names, size: 12, colour: () => theme.muted } : undefined,
      y: { labels: kinds, pitch: ROW, size: 12 },
    });
    const numbered = plot.cell.width > 80;
    const boxes = tensors.map(({ kind, layer, shared }) => ({
      x: plot.x(layer),
      y: plot.y(kinds.indexOf(kind)),
      width: (shared ? layers : 1) * plot.cell.width - 3,
      height: plot.cell.height,
    }));
    const fitting = tensors.map(({ size }, index) => (boxes[index].width - (numbered ? 46 : 3)) / (size || 1e-30));
    const unit = Math.min(...fitting); // one scale for all: the largest at which every bar fits its room
    tensors.forEach(({ name, size, shared }, index) => {
      const [{ x, y, width, height }, length] = [boxes[index], size * unit];
      if (shared && layers > 1) box(x, y + 2, width, height - 4, theme.faint);
      box(x, y, 1, height, theme.line);
      box(x, y + 4, length, height - 8, theme.signed(0.35));
      box(x, y + 4, Math.max(1, length * scale), height - 8, theme.red);
      if (numbered) write(size.toPrecision(2), x + length + 4, y + height / 2, { size: 11, room: 40 });
      if (name === tensor) outline(x - 2, y + 1, width + 2, height - 2, theme.ink);
    });
    return {
      count: tensors.length,
      start: Object.keys(sizes).indexOf(tensor),
      at: (x, y) => [...boxes.keys()].find((index) => holds(boxes[index], Math.max(x, plot.left), y)),
      describe(index) {
        const { name, size } = tensors[index];
        const text = `${name}: ${size.toPrecision(4)} · ${t("inside.afterClipping")} ${(size * scale).toPrecision(4)}`;
        return { text, x: boxes[index].x + size * unit, y: boxes[index].y + plot.cell.height / 2 };
      },
    };
  },

  table: ({ sizes, scale }) => [
    [t("inside.tensor"), t("inside.gradientSize"), t("inside.afterClipping")],
    ...Object.entries(sizes).map(([name, size]) => [name, size.toPrecision(4), (size * scale).toPrecision(4)]),
  ],
};
