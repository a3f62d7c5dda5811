// The labels of an axis of slots: tokens, layers, names. They are measured first, so that the frame can make room for them.
import { legible } from "../text/glyphs.js";
import { pen } from "./pen.js";

/** @typedef {import("./types").SlotAxis} SlotAxis @typedef {(slot: number) => number} Scale */

/** Narrower slots are numbered now and then, not labelled. */
export const SMALLEST_LABELLED_SLOT = 9;
const SMALLEST_UPRIGHT_WORD = 11;
const GAP = 7;

/** @param {string} label */
const isWord = (label) => [...legible(label)].length > 1;
/** @template {{size: number}} Lettering @param {Lettering} lettering */
const turned = (lettering) => ({ ...lettering, size: Math.min(lettering.size, 13), turned: true });

/** @param {import("./types").Context} context @param {import("./types").Theme} theme */
export function slotLabels(context, theme) {
  const { measure, write, shorten } = pen(context, theme);

  /** The slots that are labelled at this pitch, each with its text and lettering. @param {SlotAxis} axis @param {number} pitch */
  function labelled({ labels, chosen, size = 15, colour }, pitch) {
    const every = pitch >= SMALLEST_LABELLED_SLOT ? 1 : 2 ** Math.ceil(Math.log2(28 / Math.max(pitch, 0.01)));
    const fitting =
      every > 1 ? 11 : Math.min(size, Math.max(Math.min(pitch - 2, pitch * 0.55 + 4.5), SMALLEST_LABELLED_SLOT - 0.5));
    return labels
      .map((label, index) => ({
        index,
        text: every > 1 ? String(index + 1) : label,
        lettering: { size: fitting, bold: index === chosen, colour: colour?.(index) ?? theme.ink },
        room: pitch * every,
      }))
      .filter(({ index }) => index % every === Math.ceil(every / 2) - 1);
  }

  /** @param {ReturnType<typeof labelled>} labels */
  const widest = (labels) =>
    Math.max(0, ...labels.map(({ text, lettering }) => measure(text, { ...lettering, bold: true })));

  /** Labels to the left of rows. @param {SlotAxis} axis @param {number} pitch at most @param {number} most their width */
  function rows(axis, pitch, most) {
    const room = Math.min(most, widest(labelled(axis, pitch)));
    return {
      depth: room && room + GAP + 1,
      /** @param {Scale} y @param {number} edge */
      draw(y, edge) {
        for (const { index, text, lettering } of labelled(axis, y(1) - y(0))) {
          const shown = shorten(text, room, { ...lettering, size: Math.min(lettering.size, SMALLEST_UPRIGHT_WORD) });
          write(shown, edge - GAP, y(index + 0.5), { ...lettering, align: "right", room });
        }
      },
    };
  }

  /** Labels over or under columns. If a word is too wide for its column, all words are turned. @param {SlotAxis} axis @param {number} pitch at most @param {number} most their height */
  function columns(axis, pitch, most) {
    const words = labelled(axis, pitch).filter(({ text }) => isWord(text));
    const turn = words.some(({ text, room }) => measure(text, { size: SMALLEST_UPRIGHT_WORD, bold: true }) > room - 3);
    const tall = turn ? widest(words.map((word) => ({ ...word, lettering: turned(word.lettering) }))) : 0;
    const height = Math.max(axis.size ?? 15, Math.min(most, tall));
    const away = axis.below ? 1 : -1;
    return {
      depth: height + GAP + 1,
      /** @param {Scale} x @param {number} edge */
      draw(x, edge) {
        for (const { index, text, lettering, room } of labelled(axis, x(1) - x(0))) {
          const [middle, start] = [x(index + 0.5), edge + away * (GAP - 1)];
          if (turn && isWord(text)) {
            const shown = shorten(text, height, turned(lettering));
            write(shown, middle, start, { ...turned(lettering), room: height, align: axis.below ? "right" : "left" });
          } else {
            const upright = { ...lettering, room: isWord(text) ? room - 3 : room };
            write(text, middle, start + (away * lettering.size) / 2, { ...upright, align: "center" });
          }
        }
      },
    };
  }

  return { rows, columns };
}
