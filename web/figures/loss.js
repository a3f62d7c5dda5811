// The loss chart: training and held-out loss, against what simpler models would score.
import { fixed, percent, say, t } from "../text/language.js";
import { curveChart } from "./curves.js";
import { spellNumber } from "./ticks.js";

/** @typedef {import("../app/types").Learning & {holdsOut: boolean, counted: import("../app/types").Words | null, references: Record<string, number>}} Data */

/** @param {import("../app/types").Screen} screen @param {Record<string, number>} [references] @returns {Data} */
export function lossData({ learning, source }, references) {
  const holdsOut = source.holds_out;
  return {
    ...learning,
    holdsOut,
    counted: source.accuracy_unit,
    references: (holdsOut && references) || { uniform: learning.uniform },
  };
}

/** The whole run, whichever step the rest of the page shows. @param {Data} data */
export function lossConditions({ curve, shown_step: shown }) {
  const last = curve.steps.at(-1) ?? 0;
  return [t("chart.steps", { last }), ...(shown < last ? [t("chart.cursor", { step: shown })] : [])];
}

/** The x axis of every chart of one run. @param {number} lastStep @returns {import("./types").Chart["x"]} */
export const stepAxis = (lastStep) => ({
  name: t("step"),
  domain: [0, lastStep || 100],
  whole: true,
  format: (step) => (step ? spellNumber(step) : t("atStep", { step })),
  spell: (step) => t("atStep", { step }),
});

/** The line joins the means of stretches of steps; the readout gives the step's own loss first. @param {Data["curve"]} curve @returns {import("./types").Series} */
export const trainingSeries = ({ steps, mean, low, high, last }) => ({
  ...{ name: t("batchLoss"), look: { colour: "red", thickness: 1.5 }, x: steps, y: mean, low, high },
  read(index) {
    const own = { [t("batchLoss")]: fixed(last[index], 4) };
    const stretch = { first: (steps[index - 1] ?? 0) + 1, last: steps[index], mean: fixed(mean[index], 4) };
    return stretch.first < stretch.last ? { ...own, [t("chart.mean")]: t("chart.meanOver", stretch) } : own;
  },
});

/** @param {import("../app/types").Score[]} scores @param {Data["counted"]} [counted] by the accuracy @returns {import("./types").Series} */
export const heldOutSeries = (scores, counted) => ({
  name: t("heldOut"),
  look: { colour: "green", thickness: 2.5 },
  x: scores.map(({ step }) => step),
  y: scores.map(({ loss }) => loss),
  read(index) {
    const { loss, accuracy } = scores[index];
    const right = counted ? t("accuracyOf", { unit: say(counted) }) : t("accuracy");
    return { [t("heldOut")]: fixed(loss, 4), ...(accuracy !== null && { [right]: percent(accuracy) }) };
  },
});

export const lossChart = curveChart((/** @type {Data} */ data) => {
  const { curve, best, holdsOut, references, shown_step: shown } = data;
  const scores = holdsOut ? data.scores : [];
  const losses = scores.map(({ loss }) => loss);
  const lastStep = curve.steps.at(-1) ?? 0;
  const highest = Math.max(data.uniform, ...curve.mean, ...losses);
  const lowest = Math.min(...curve.low, ...losses, ...Object.values(references));
  const floor = lastStep ? Math.max(0, Math.floor(lowest - 0.5)) : 0; // room goes to the curves, not to what lies under them
  return {
    x: stepAxis(lastStep),
    y: { title: t("lossAxis"), domain: [floor, highest + (highest - floor) * 0.12] },
    series: [trainingSeries(curve), ...(holdsOut ? [heldOutSeries(scores, data.counted)] : [])],
    levels: Object.entries(references).map(([name, y]) => ({ name: t(`reference.${name}`), y })),
    points:
      best && lastStep
        ? [{ name: t("best"), x: best.step, y: best.loss, look: { colour: "green", thickness: 0, shape: "ring" } }]
        : [],
    cursor: shown < lastStep ? shown : undefined,
  };
});
