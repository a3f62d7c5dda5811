// The next character's distribution, as each sampling setting reshapes it in turn.
import { fixed, percent, t } from "../text/language.js";
import { frame } from "./frame.js";
import { pen, slot } from "./pen.js";

/** @typedef {import("../app/types").SamplingFigure} Sampling */

const HEAD = 46;
const ROW = 25;

/** @param {Sampling} data */
const rowNames = ({ labels, others }) => (others ? [...labels, t("inside.others")] : labels);
/** @param {Sampling} data */
const titles = ({ settings }) => [
  t("inside.raw"),
  t("inside.temperature", { value: String(settings.temperature) }),
  `Top-k ${settings.top_k || t("inside.off")}`,
  `Top-p ${settings.top_p < 1 ? settings.top_p : t("inside.off")}`,
];

/** @param {Sampling} data */
export const samplingHeight = (data) => HEAD + ROW * rowNames(data).length + 4;

/** @type {import("./types").Drawing<Sampling>} */
export const samplingStages = {
  draw(context, data, { width }, theme) {
    const { write, box, measure } = pen(context, theme);
    const [names, headings, { distributions }] = [rowNames(data), titles(data), data];
    const rows = {
      labels: names,
      pitch: ROW,
      colour: (/** @type {number} */ row) => (row < data.labels.length ? theme.ink : theme.muted),
    };
    const plot = frame(context, theme, { y: HEAD, width, height: samplingHeight(data) - HEAD }, { y: rows });
    const column = plot.width / distributions.length;
    const roomy = column > 150;
    const span = column - (roomy ? 34 : 6);
    const most = Math.max(...distributions.flatMap(({ shares }) => shares));
    const middle = (/** @type {number} */ row) => plot.y(row + 0.5);
    distributions.forEach(({ shares, kept }, which) => {
      const x = plot.left + which * column;
      const heading = which === 1 && column < 110 ? `T = ${data.settings.temperature}` : headings[which];
      write(heading, x, 11, { size: 13, bold: true, colour: theme.ink, room: span });
      write(t("inside.kept", { kept }), x, 30, { room: span });
      if (which && roomy) write("→", x - 17, HEAD + (names.length * ROW) / 2, { size: 15, align: "center" });
      for (const row of names.keys()) {
        const [share, y] = [shares[row], middle(row)];
        if (!share) {
          write(t("inside.dropped"), x + 5, y, { size: 11, room: span - 5 });
          continue;
        }
        const [length, text] = [Math.max((share / most) * span, 1.5), percent(share)];
        const other = row >= data.labels.length;
        box(x, y - 9, span, 18, theme.faint, 2);
        box(x, y - 9, length, 18, other ? theme.muted : theme.red, 2);
        const needed = measure(text) + 8;
        if (length + needed <= span) write(text, x + length + 4, y, { colour: theme.ink });
        else if (length >= span / 2)
          write(text, x + length - 3, y, { colour: theme.paper, align: "right", room: length - 5 });
        else write(text, x + length + 2, y, { colour: theme.ink, room: span - length - 2 });
      }
    });
    return {
      count: names.length * distributions.length,
      columns: distributions.length,
      at(x, y) {
        const [row, which] = [slot(y, HEAD, ROW, names.length), slot(x, plot.left, column, distributions.length)];
        return row === undefined || which === undefined ? undefined : row * distributions.length + which;
      },
      describe(index) {
        const [row, which] = [Math.floor(index / distributions.length), index % distributions.length];
        const share = distributions[which].shares[row];
        const x = plot.left + which * column + (share / most) * span;
        return { text: `${headings[which]} · ${names[row]}: ${share.toPrecision(5)}`, x, y: middle(row) };
      },
    };
  },

  table: (data) => [
    [t("character"), ...titles(data)],
    ...rowNames(data).map((name, row) => [name, ...data.distributions.map(({ shares }) => fixed(shares[row], 6))]),
  ],
};
