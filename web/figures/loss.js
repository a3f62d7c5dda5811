// The loss chart: training and held-out loss, against what simpler models would score.
import { scaleLinear } from "d3-scale";
import { count, fixed, percent, t } from "../text/language.js";
import { pen } from "./pen.js";

/** @typedef {import("../app/types").Learning & {holdsOut: boolean, references: Record<string, number>}} Data */

const MARGIN = { left: 28, right: 10, top: 26, bottom: 22 };
const LINE_HEIGHT = 13;

/** @param {import("../app/types").Screen} screen @param {Record<string, number>} [references] @returns {Data} */
export function lossData({ learning, source }, references) {
  const holdsOut = source.holds_out;
  return { ...learning, holdsOut, references: (holdsOut && references) || { uniform: learning.uniform } };
}

/** Every step that has a number to show, in order. @param {Data} data */
function readings({ curve, scores, holdsOut }) {
  /** @type {Map<number, {step: number, training?: number, score?: import("../app/types").Score}>} */
  const byStep = new Map(Array.from(curve.steps, (step, index) => [step, { step, training: curve.mean[index] }]));
  if (holdsOut)
    for (const score of scores) byStep.set(score.step, { ...byStep.get(score.step), step: score.step, score });
  return [...byStep.values()].sort((a, b) => a.step - b.step);
}

/** @type {import("./types").Drawing<Data>} */
export const lossChart = {
  draw(context, data, { width, height }, theme) {
    const { write, line, area, dot, measure, box } = pen(context, theme);
    const { curve, best, holdsOut } = data;
    const scores = holdsOut ? data.scores : [];
    const lastStep = curve.steps.at(-1) ?? 0;
    const highest = Math.max(data.uniform, ...curve.mean, ...scores.map(({ loss }) => loss));
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const x = scaleLinear([0, lastStep || 100], [MARGIN.left, right]);
    const lowest = Math.min(...curve.low, ...scores.map(({ loss }) => loss), ...Object.values(data.references));
    const floor = lastStep ? Math.max(0, Math.floor(lowest - 0.5)) : 0; // room goes to the curves, not to what lies under them
    const y = scaleLinear([floor, highest + (highest - floor) * 0.1], [bottom, MARGIN.top]).clamp(true);
    /** @param {number} loss */
    const across = (loss) => [
      [MARGIN.left, y(loss)],
      [right, y(loss)],
    ];

    for (const tick of y.ticks(4)) {
      line(across(tick), tick > floor ? theme.faint : theme.line);
      write(String(tick), MARGIN.left - 6, y(tick), { size: 11, align: "right", room: MARGIN.left - 6 });
    }
    for (const tick of x.ticks(Math.max(2, width / 110)).filter(Number.isInteger)) {
      const text = tick ? count(tick) : t("atStep", { step: 0 });
      write(text, Math.min(x(tick), width - measure(text, { size: 11 }) / 2), bottom + 13, {
        size: 11,
        align: "center",
      });
    }

    const points = (/** @type {Float32Array} */ losses) =>
      Array.from(losses, (loss, index) => [x(curve.steps[index]), y(loss)]);
    area([...points(curve.high), ...points(curve.low).reverse()], theme.red, 0.16);
    line(points(curve.mean), theme.red, 1.6);
    if (curve.steps.length === 1) dot(x(lastStep), y(curve.mean[0]), 2.5, theme.red);
    line(
      scores.map(({ step, loss }) => [x(step), y(loss)]),
      theme.blue,
      2,
    );

    let free = 0; // labels of close lines are pushed apart
    for (const [name, loss] of Object.entries(data.references).sort((a, b) => b[1] - a[1])) {
      line(across(loss), theme.muted, 0.8, [3, 4]);
      free = Math.max(y(loss) - 8, free + LINE_HEIGHT);
      write(`${t(`reference.${name}`)} ${fixed(loss, 2)}`, right, free, { size: 11, align: "right" });
    }
    if (best && lastStep) {
      dot(x(best.step), y(best.loss), 5.5, theme.blue);
      dot(x(best.step), y(best.loss), 3, theme.paper);
    }
    if (data.shown_step < lastStep) box(x(data.shown_step) - 0.75, MARGIN.top, 1.5, bottom - MARGIN.top, theme.ink);

    write(t("lossAxis"), 0, 9, { size: 11 });
    let edge = right;
    const keys = [
      ["batchLoss", theme.red],
      ...(holdsOut
        ? [
            ["heldOut", theme.blue],
            ["best", theme.blue],
          ]
        : []),
    ];
    for (const [key, colour] of keys.reverse()) {
      write(t(key), edge, 9, { size: 11, align: "right" });
      edge -= measure(t(key), { size: 11 }) + 17;
      if (key === "best") {
        dot(edge + 7, 9, 5, colour);
        dot(edge + 7, 9, 2.7, theme.paper);
      } else box(edge, 8, 13, 2, colour);
      edge -= 11;
    }

    const all = readings(data);
    return {
      count: all.length,
      start: all.length - 1,
      at(pointer) {
        const distances = all.map(({ step }) => Math.abs(x(step) - pointer));
        return all.length ? distances.indexOf(Math.min(...distances)) : undefined;
      },
      describe(index) {
        const { step, training, score } = all[index];
        const parts = [t("atStep", { step })];
        if (training !== undefined) parts.push(`${t("batchLoss")} ${fixed(training, 4)}`);
        if (score) parts.push(`${t("heldOut")} ${fixed(score.loss, 4)}`);
        if (typeof score?.accuracy === "number") parts.push(`${t("accuracy")} ${percent(score.accuracy)}`);
        return { text: parts.join(" · "), x: x(step), y: y(score?.loss ?? training ?? 0) };
      },
    };
  },

  table: (data) => [
    [t("step"), t("batchLoss"), t("heldOut")],
    ...Object.entries(data.references).map(([name, loss]) => [t(`reference.${name}`), "–", fixed(loss, 4)]),
    ...readings(data).map(({ step, training, score }) => [
      step,
      training === undefined ? "–" : fixed(training, 4),
      score ? fixed(score.loss, 4) : "–",
    ]),
  ],
};
