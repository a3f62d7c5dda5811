// One pair as the model reads it: the special tokens are framed, and those in the loss are red.
import { t } from "../text/language.js";
import { drawFlow } from "./flow.js";

/** @typedef {import("../app/types").Template} Data */

/** @param {Data} data @param {number} index */
const facts = ({ special, counted }, index) => [
  t(special[index] ? "template.special" : "template.text"),
  t(counted[index] ? "template.counted" : "template.read"),
];

/** @type {import("./types").Drawing<Data>} */
export const templateTokens = {
  draw(context, data, { width }, theme) {
    const tokens = data.labels.map((label, index) => ({
      label,
      fill: data.counted[index] ? theme.signed(0.35) : theme.faint,
      ink: theme.ink,
      framed: data.special[index],
    }));
    return drawFlow(context, theme, width, tokens, (index) => [data.labels[index], ...facts(data, index)].join(" · "));
  },

  table: (data) => [
    [t("position"), t("template.token"), t("template.kind"), t("lossCurve")],
    ...data.labels.map((label, index) => [index + 1, label, ...facts(data, index)]),
  ],
};
