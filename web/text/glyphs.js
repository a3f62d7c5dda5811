// Characters that no font on this computer can draw.

const SURELY_DRAWN = /^[ -~]*$/;
const WITH_INK = /[^ -~\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const NO_FONT_HAS = "\u{10FFFD}";

/** @type {Map<string, string>} */
const spellings = new Map();
/** @type {CanvasRenderingContext2D | undefined} */
let ruler;

/** The box around a character's ink, or "" if it has none. @param {string} character */
function inkOf(character) {
  ruler ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  ruler.font = '200px "Lab Sans", system-ui, sans-serif'; // so large that no real glyph shares the stand-in's box
  const ink = ruler.measureText(character);
  const across = ink.actualBoundingBoxLeft + ink.actualBoundingBoxRight;
  return across ? `${ink.width} ${across} ${ink.actualBoundingBoxAscent} ${ink.actualBoundingBoxDescent}` : "";
}

/** @param {string} character */
function spelling(character) {
  let spelled = spellings.get(character);
  if (!spelled) {
    const ink = inkOf(character);
    const point = /** @type {number} */ (character.codePointAt(0)).toString(16).toUpperCase().padStart(4, "0");
    spelled = ink && ink !== inkOf(NO_FONT_HAS) ? character : `U+${point}`;
    spellings.set(character, spelled);
  }
  return spelled;
}

/** A label, with the code point in place of each character that would be a blank or a box. @param {string} label */
export const legible = (label) => (SURELY_DRAWN.test(label) ? label : label.replace(WITH_INK, spelling));
