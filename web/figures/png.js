// PNG files, drawn by the same functions as the page, always on white.
import { constants } from "../app/store.js";
import { say, t } from "../text/language.js";
import { attentionMatrix } from "./attention.js";
import { probabilityBars } from "./bars.js";
import { headName } from "./heads.js";
import { lossChart, lossData } from "./loss.js";
import { pen } from "./pen.js";
import { LIGHT } from "./theme.js";

/** @typedef {{title: string, drawing: import("./types").Drawing<any>, data: unknown, size: import("./types").Size}} Part */
/** @typedef {import("../app/types").Screen} Screen */

const SCALE = 2;
const MARGIN = 32;
const HEADER = 104;

/** Figures side by side, under the conditions that they were drawn in. @param {Screen} screen @param {Part[]} parts @returns {Promise<Blob>} */
export function png(screen, parts) {
  const width = Math.max(
    560,
    parts.reduce((sum, { size }) => sum + size.width + MARGIN, MARGIN),
  );
  const height = HEADER + MARGIN + Math.max(...parts.map(({ size }) => size.height)) + MARGIN;
  const canvas = Object.assign(document.createElement("canvas"), { width: width * SCALE, height: height * SCALE });
  const context = /** @type {import("./types").Context} */ (canvas.getContext("2d"));
  const { write, box } = pen(context, LIGHT);
  const room = width - 2 * MARGIN;
  context.scale(SCALE, SCALE);
  box(0, 0, width, height, LIGHT.paper);
  write([t("title"), screen.student].filter(Boolean).join(" · "), MARGIN, 34, {
    size: 18,
    bold: true,
    colour: LIGHT.ink,
    room,
  });
  write(conditions(screen), MARGIN, 60, { size: 13, room });
  if (screen.reading) write(`${t("prompt")}: ${tail(screen.reading.labels)}`, MARGIN, 81, { size: 13, room });
  context.translate(MARGIN, HEADER + MARGIN);
  for (const { title, drawing, data, size } of parts) {
    write(title, 0, -18, { size: 14, bold: true, colour: LIGHT.ink, room: size.width });
    drawing.draw(context, data, size, LIGHT);
    context.translate(size.width + MARGIN, 0);
  }
  return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("PNG")))));
}

/** @param {string[]} labels */
const tail = (labels) => (labels.length > 48 ? "…" : "") + labels.slice(-48).join("");

/** @param {Screen} screen */
function conditions({ parameters, source, shown_step: step, controls, recipe }) {
  const table = constants.peek().controls;
  const parts = [t("modelLine", { parameters, vocabulary: source.vocabulary, step })];
  for (const name of ["look_ahead", "no_positions"]) if (controls[name]) parts.push(say(table[name].label));
  if (controls.zeroed_head !== null)
    parts.push(`${say(table.zeroed_head.label)}: ${headName(controls.zeroed_head, recipe.heads)}`);
  return parts.join(" · ");
}

/** The three figures of the first screen. @param {Screen} screen @param {Record<string, number>} references */
export function overviewPng(screen, references) {
  const { reading, controls, recipe, baseline_step: baseline } = screen;
  /** @type {Part[]} */
  const parts = [
    { title: t("training"), drawing: lossChart, data: lossData(screen, references), size: { width: 440, height: 420 } },
  ];
  if (reading) {
    const head = headName(controls.layer * recipe.heads + controls.head, recipe.heads);
    const next = [t("next"), t("nextAfter", { label: reading.labels[reading.query] })];
    if (baseline !== null) next.push(`| ${t("baseline")}: ${t("atStep", { step: baseline })}`);
    parts.unshift(
      {
        title: `${t("attention")} · ${head}`,
        drawing: attentionMatrix,
        data: reading,
        size: { width: 480, height: 500 },
      },
      { title: next.join(" "), drawing: probabilityBars, data: reading.bars, size: { width: 340, height: 420 } },
    );
  }
  return png(screen, parts);
}
