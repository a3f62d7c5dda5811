// What users' code prints and shows, as it arrives from page/output.py.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Figure } from "../../controls/Figure.jsx";
import { Scrollable } from "../../controls/Table.jsx";
import { arrayHeight, shownArray } from "../../figures/array.js";
import { listeners } from "../../runtime/python.js";
import { t } from "../../text/language.js";

/** @typedef {{text: string} | {left_off: number} | ({title: string} & import("../../figures/array.js").Shown)} Piece */

/** By place. @type {import("@preact/signals").Signal<Record<string, Piece[]>>} */
export const printed = signal({});

listeners.add((json, bytes) => {
  const { place, begins, ...piece } = JSON.parse(json);
  const pieces = begins ? [] : [...printed.peek()[place]];
  const last = pieces.at(-1);
  if ("text" in piece && last && "text" in last) pieces[pieces.length - 1] = { text: last.text + piece.text };
  else if (!begins) pieces.push({ ...piece, values: new Float64Array(bytes.slice().buffer) });
  printed.value = { ...printed.peek(), [place]: pieces };
});

/** @param {{piece: Piece}} props */
function Shown({ piece }) {
  if ("text" in piece) return <pre>{piece.text}</pre>;
  if ("left_off" in piece) return <p class="note">{t("figuresLeftOff", { count: piece.left_off })}</p>;
  const shape = `(${piece.shape.join(", ")}${piece.shape.length === 1 ? "," : ""})`;
  const title = `${piece.title || t("shownArray")} ${shape}`;
  return (
    <Figure
      name="array"
      title={title}
      caption={title}
      conditions={[t("shownByCode")]}
      drawing={shownArray}
      data={piece}
      height={arrayHeight(piece)}
    />
  );
}

/** Follows new text, unless the reader has scrolled up. @param {{place: string, children?: import("preact").ComponentChildren}} props */
export function Output({ place, children }) {
  const pieces = printed.value[place] ?? [];
  const holder = useRef(/** @type {any} */ (null));
  const before = holder.current?.firstChild;
  const atEnd = !before || before.scrollHeight - before.scrollTop - before.clientHeight < 30;
  useLayoutEffect(() => {
    const region = holder.current.firstChild;
    if (region && atEnd) region.scrollTop = region.scrollHeight;
  });
  return (
    <div ref={holder} hidden={!pieces.length && !children}>
      <Scrollable label={t("output")} class="python output">
        {pieces.map((piece) => (
          <Shown piece={piece} />
        ))}
        {children}
      </Scrollable>
    </div>
  );
}
