// Embeddings on a plane. A point is written as its label where there is room, and as a dot elsewhere.
import { scaleLinear } from "d3-scale";
import { fixed, t } from "../text/language.js";
import { pen } from "./pen.js";

/** @typedef {{kind: string, labels: string[], marked: number, points: number[][]}} EmbeddingMap */

const MARGIN = 24;
const REACH = 18;
const FEW = 100; // labels: so few may step aside to be seen

/** @type {import("./types").Drawing<EmbeddingMap>} */
export const embeddingMap = {
  draw(context, { kind, labels, marked, points }, { width, height }, theme) {
    const { write, measure, dot, line, box } = pen(context, theme);
    const [across, up] = [
      [MARGIN, width - MARGIN],
      [height - MARGIN, MARGIN],
    ].map((range, axis) => {
      const along = points.map((point) => point[axis]);
      return scaleLinear([Math.min(...along), Math.max(...along)], range);
    });
    const places = points.map(([x, y]) => [across(x), up(y)]);
    box(across(0), 0, 1, height, theme.faint);
    box(0, up(0), width, 1, theme.faint);
    if (kind === "position") line(places, theme.line);

    const size = kind === "position" ? 12 : labels.length > FEW ? 14 : 16;
    /** @type {{x: number, y: number, half: number, index: number}[]} */
    const written = [];
    places.forEach(([x, y], index) => {
      const half = measure(labels[index], { size }) / 2 + 1;
      const spots = (labels.length > FEW ? [0] : [0, -size, size]).map((shift) => ({ x, y: y + shift, half, index }));
      const free = spots.find((spot) =>
        written.every((other) => Math.abs(other.x - x) >= other.half + half || Math.abs(other.y - spot.y) >= size),
      );
      if (free) written.push(free);
      if (free !== spots[0]) dot(x, y, 2, index < marked ? theme.blue : theme.line);
    });
    for (const { x, y, half, index } of written) {
      const colour = index < marked ? theme.blue : theme.ink;
      box(x - half, y - size / 2, 2 * half, size, theme.paper, 6);
      write(labels[index], x, y, { size, colour, bold: index < marked, align: "center", room: 2 * MARGIN });
    }
    return {
      count: places.length,
      at(x, y) {
        const distances = places.map((place) => Math.hypot(place[0] - x, place[1] - y));
        const nearest = Math.min(...distances);
        return nearest < REACH ? distances.indexOf(nearest) : undefined;
      },
      describe(index) {
        const [x, y] = places[index];
        return { text: `${labels[index]} (${points[index].map((value) => fixed(value, 3)).join(", ")})`, x, y };
      },
    };
  },

  table: ({ kind, labels, points }) => [
    [t(kind === "position" ? "position" : "character"), "x", "y"],
    ...points.map((point, index) => [labels[index], ...point.map((value) => fixed(value, 4))]),
  ],
};
