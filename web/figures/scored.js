// A test text in lines, each token shaded by its loss.
import { fixed, t } from "../text/language.js";
import { inkOn } from "./cells.js";
import { drawFlow } from "./flow.js";

/** @typedef {{labels: string[], losses: Float32Array, uniform: number}} Data the first label has no loss */

/** @param {Data} data @param {number} index */
const lossAt = ({ losses }, index) => (index ? fixed(losses[index - 1], 4) : "–");

/** @type {import("./types").Drawing<Data>} */
export const scoredText = {
  draw(context, data, { width }, theme) {
    const { labels, losses, uniform } = data;
    const tokens = labels.map((label, index) => {
      const surprise = index ? Math.min(losses[index - 1] / (1.5 * uniform), 1) : 0;
      return { label, fill: index ? theme.signed(surprise) : undefined, ink: inkOn(theme, surprise) };
    });
    return drawFlow(
      context,
      theme,
      width,
      tokens,
      (index) => `${labels[index]} (${index + 1}): ${lossAt(data, index)}`,
    );
  },

  table: (data) => [
    [t("position"), t("character"), t("lossAxis")],
    ...data.labels.map((label, index) => [index + 1, label, lossAt(data, index)]),
  ],
};
