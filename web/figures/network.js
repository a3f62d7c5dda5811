// The network as a diagram: the residual stream, its two branches, and a thumbnail of each stage's values.
import { fixed, percent, t } from "../text/language.js";
import { cells, holds, largest } from "./cells.js";
import { pen } from "./pen.js";

/** @typedef {import("./cells.js").Box} Box */
/** @typedef {{vectors: Record<string, Float32Array[]>, scores: Float32Array, weights: Float32Array, row: number, causal: boolean, label: string, next: [string, number][], layer: number, layers: number, head: number, heads: number, open: string}} Network */

/** In the order of the forward pass. Each stage's column and row on a narrow screen, where the stream runs downwards. @type {Record<string, number[]>} */
const FOLDED = {
  embed: [0, 0],
  ln1: [1, 0],
  qkv: [2, 0],
  scores: [3, 0],
  mask: [3, 1],
  softmax: [2, 1],
  mix: [1, 1],
  add_attention: [0, 1],
  ln2: [2, 2],
  feed_forward: [1, 2],
  add_feed_forward: [0, 2],
  ln_final: [0, 3],
  logits: [1, 3],
};
export const STAGES = Object.keys(FOLDED);
const STREAM = STAGES.filter((name) => FOLDED[name][0] === 0 || name === "logits");
const ATTENTION = STAGES.slice(1, 7);
const FEED_FORWARD = STAGES.slice(8, 10);
const NARROWEST_IN_ONE_ROW = 900;
const NAME = 22;
const VALUES_IN_TABLE = 8;

/** Where each stage stands. @param {number} width */
export function networkLayout(width) {
  const folded = width < NARROWEST_IN_ONE_ROW;
  const pitch = folded ? width / 4 : width / (STAGES.length + 0.5);
  const gap = Math.max(13, pitch * 0.17);
  const tall = Math.min(Math.max(pitch * 0.92, 84), 112);
  const boxes = STAGES.map((name, index) => {
    const [column, row] = FOLDED[name];
    const x = (folded ? column : index) * pitch + gap / 2;
    const y = folded ? 44 + row * (tall + 36) : 14 + (STREAM.includes(name) ? 0 : tall * 0.5 + 26);
    return { x, y, width: pitch * (name === "logits" ? 1.5 : 1) - gap, height: tall };
  });
  const height = Math.max(...boxes.map(({ y }) => y)) + tall + (folded ? 4 : 36);
  return { folded, gap, height, boxes: Object.fromEntries(STAGES.map((name, index) => [name, boxes[index]])) };
}

/** @param {Box} box */
const centre = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** @type {import("./types").Drawing<Network>} */
export const networkDiagram = {
  draw(context, data, { width }, theme) {
    const layout = networkLayout(width);
    const { write, box, measure } = pen(context, theme);
    drawWiring(context, theme, data, layout);
    for (const [name, { x, y, width: wide, height }] of Object.entries(layout.boxes)) {
      const open = name === data.open;
      const edge = open ? 2.5 : 1;
      box(x - edge, y - edge, wide + 2 * edge, height + 2 * edge, open ? theme.ink : theme.line, 7 + edge);
      box(x, y, wide, height, theme.paper, 7);
      const lettering = { colour: theme.ink, bold: open, size: wide > 90 ? 13 : 12, room: wide - 4 };
      const label = t(`inside.name.${name}`);
      const lines = measure(label, { size: 10.5 }) > lettering.room ? label.split(/(?<=-)| /) : [label];
      const extra = (lines.length - 1) * 11;
      lines.forEach((line, row) => {
        write(line, x + wide / 2, y + height - 12 - extra + row * 12, { ...lettering, align: "center" });
      });
      drawThumbnail(context, theme, data, name, {
        x: x + 6,
        y: y + 7,
        width: wide - 12,
        height: height - NAME - 9 - extra,
      });
    }
    return {
      count: STAGES.length,
      start: STAGES.indexOf(data.open),
      at: (x, y) => [...STAGES.keys()].find((index) => holds(layout.boxes[STAGES[index]], x, y)),
      describe(index) {
        const stage = layout.boxes[STAGES[index]];
        return { text: t(`inside.name.${STAGES[index]}`), x: centre(stage)[0], y: stage.y };
      },
    };
  },

  table(data) {
    const side = Math.sqrt(data.scores.length);
    /** @param {Float32Array} matrix @param {number} [seen] */
    const row = (matrix, seen = side) => [matrix.subarray(data.row * side, data.row * side + seen)];
    const masked = row(data.scores, data.causal ? data.row + 1 : side);
    /** @type {Record<string, Float32Array[]>} */
    const all = { ...data.vectors, scores: row(data.scores), mask: masked, softmax: row(data.weights) };
    /** @param {Float32Array} values */
    const spelled = (values) =>
      Array.from(values.subarray(0, VALUES_IN_TABLE), (value) => fixed(value, 2)).join(" ") +
      (values.length > VALUES_IN_TABLE ? " …" : "");
    const next = data.next.map(([label, share]) => `${label} ${percent(share)}`);
    const rows = STAGES.map((name) => [t(`inside.name.${name}`), (all[name]?.map(spelled) ?? next).join(" | ")]);
    return [[t("inside.stage"), t("inside.values")], ...rows];
  },
};

/** @param {import("./types").Context} context @param {import("./types").Theme} theme @param {Network} data @param {ReturnType<typeof networkLayout>} layout */
function drawWiring(context, theme, data, { boxes, folded, gap }) {
  const { write, box, line, area, dot } = pen(context, theme);

  /** Through the points, and on to the edge of a stage. @param {number[][]} points @param {string} to */
  function arrow(points, to, thickness = 1.5, colour = theme.muted) {
    const [[fromX, fromY], [x, y]] = [points[points.length - 1], centre(boxes[to])];
    const [dx, dy] = [Math.sign(Math.round(x - fromX)), Math.sign(Math.round(y - fromY))];
    const [tipX, tipY] = [x - dx * (boxes[to].width / 2 + 1.5), y - dy * (boxes[to].height / 2 + 1.5)];
    const [half, long] = [3 + thickness * 0.8, 5 + thickness * 0.7];
    const base = [tipX - dx * long, tipY - dy * long];
    const corners = [half, -half].map((side) => [base[0] + dy * side, base[1] + dx * side]);
    line([...points, base], colour, thickness);
    area([[tipX, tipY], ...corners], colour);
  }

  /** @param {string[]} names @param {number} margin @param {number} above @param {number} below @param {string} colour */
  function ground(names, margin, above, below, colour) {
    const group = names.map((name) => boxes[name]);
    const [x, y] = [
      Math.min(...group.map((each) => each.x)) - margin,
      Math.min(...group.map((each) => each.y)) - above,
    ];
    const right = Math.max(...group.map((each) => each.x + each.width)) + margin;
    const bottom = Math.max(...group.map((each) => each.y + each.height)) + below;
    box(x, y, right - x, bottom - y, colour, 10);
    return { x, y, right, bottom };
  }

  const counted = { ...data, layer: data.layer + 1, head: data.head + 1 };
  const heading = { bold: true, colour: theme.ink };
  if (folded) {
    const { x, y, right } = ground(ATTENTION, gap / 2 - 1, 25, 7, theme.faint);
    ground(FEED_FORWARD, gap / 2 - 1, 7, 7, theme.faint);
    write(t("inside.layerOf", counted), x + 8, y - 10, heading);
    write(t("inside.headOf", counted), x + 8, y + 12, { room: right - x - 12 });
  } else {
    const { x, y, bottom } = ground(STAGES.slice(1, 11), gap / 2, 13, 33, theme.faint);
    const [first, last] = [boxes.ln1, boxes.mix];
    write(t("inside.layerOf", counted), x + 12, y + 16, { ...heading, size: 13 });
    box(first.x, bottom - 26, last.x + last.width - first.x, 2, theme.muted);
    write(t("inside.headOf", counted), (first.x + last.x + last.width) / 2, bottom - 12, { align: "center" });
    const others = [...Array(data.layers).keys()].flatMap((layer) => (layer === data.layer ? [] : layer + 1));
    const [edge, room] = [boxes.add_feed_forward.x + last.width, boxes.add_feed_forward.x - last.x - gap];
    if (others.length)
      write(t("inside.otherLayers", { others: others.join(", ") }), edge, bottom - 12, { align: "right", room });
  }

  STREAM.slice(1).forEach((name, index) => {
    arrow([centre(boxes[STREAM[index]])], name, 5, theme.amber);
  });
  for (const [branch, sum] of /** @type {[string[], string][]} */ ([
    [ATTENTION, "add_attention"],
    [FEED_FORWARD, "add_feed_forward"],
  ])) {
    const [[firstX, firstY], last, [sumX, sumY]] = [branch[0], branch[branch.length - 1], sum].map((name) =>
      centre(boxes[name]),
    );
    const forkY = folded ? boxes[branch[0]].y - 20 : sumY;
    const fork = [folded ? sumX : firstX, forkY];
    if (folded && branch === ATTENTION) arrow([centre(boxes.embed)], branch[0]);
    else {
      arrow([fork, [firstX, Math.min(forkY, firstY)]], branch[0]);
      dot(fork[0], forkY, 5, theme.amber);
    }
    branch.slice(1).forEach((name, index) => {
      arrow([centre(boxes[branch[index]])], name);
    });
    arrow([last, ...(folded ? [] : [[sumX, last[1]]])], sum);
    if (folded) continue;
    const words = branch === ATTENTION ? `${t("inside.stream")} · ${t("inside.skip")}` : t("inside.skip");
    write(words, (firstX + boxes[sum].x) / 2, sumY - 14, { align: "center", colour: theme.amber, bold: true });
  }
}

/** @param {import("./types").Context} context @param {import("./types").Theme} theme @param {Network} data @param {string} name @param {Box} room */
function drawThumbnail(context, theme, data, name, { x, y, width, height }) {
  const { write, box } = pen(context, theme);
  const { vector, matrix } = cells(context, theme);
  if (name === "logits") {
    data.next.forEach(([label, share], rank) => {
      const [middle, span] = [y + ((rank + 0.5) * height) / data.next.length, width - 60];
      write(label, x + 9, middle, { size: 14, colour: theme.ink, bold: !rank, align: "center", room: 20 });
      box(x + 22, middle - 5, Math.max(1, share * span), 10, theme.red, 2);
      write(percent(share), x + width, middle, { size: 11, align: "right", room: 36 });
    });
    return;
  }
  const vectors = data.vectors[name];
  if (!vectors) {
    const [side, full] = [Math.min(width, height), largest(data.scores)];
    const colour = name === "softmax" ? theme.weight : (/** @type {number} */ value) => theme.signed(value / full);
    const values = name === "softmax" ? data.weights : data.scores;
    matrix(values, x + (width - side) / 2, y, side, colour, data.causal && name !== "scores", data.row);
    return;
  }
  const sign = name === "embed" ? data.label : name.startsWith("add") ? "+" : "";
  const signWidth = sign ? width * 0.42 : 0;
  const pitch = Math.min(22, (width - signWidth) / vectors.length);
  const left = x + (width - signWidth - pitch * vectors.length) / 2;
  write(sign, left + signWidth / 2, y + height / 2, {
    size: 22,
    colour: theme.ink,
    align: "center",
    room: signWidth - 2,
  });
  vectors.forEach((values, index) => {
    const full = largest(values);
    const strip = { x: left + signWidth + index * pitch + 2, y, width: pitch - 4, height };
    box(strip.x - 0.5, y - 0.5, strip.width + 1, height + 1, theme.line);
    vector(values, strip, (value) => theme.signed(value / full));
  });
}
