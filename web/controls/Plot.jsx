import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { theme } from "../figures/theme.js";
import { legible } from "../text/glyphs.js";
import { language, t } from "../text/language.js";
import { zoom } from "./Projector.jsx";

/**
 * @template Data
 * @typedef {object} PlotProps
 * @property {string} title
 * @property {import("../figures/types").Drawing<Data>} drawing
 * @property {Data} data
 * @property {number | ((width: number) => number)} [height] with none, it fills the room that it is given
 * @property {(mark: number) => void} [onPick]
 */

const pixelRatio = signal(devicePixelRatio);
(function followPixelRatio() {
  pixelRatio.value = devicePixelRatio;
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followPixelRatio, { once: true });
})();

/** An element's inner size, as it changes. @param {{current: HTMLElement}} element */
export function useSize(element) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measured = element.current;
    const measure = () => setSize({ width: measured.clientWidth, height: measured.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** @param {PlotProps<unknown>["height"]} height @param {number} width */
export const heightAt = (height, width) => (typeof height === "function" ? height(width) : height);

/**
 * A drawing on a canvas, with its exact numbers by pointer and keyboard. `scale` magnifies it.
 * @template Data @param {PlotProps<Data> & {scale?: number}} props
 */
export function Plot({ title, drawing, data, height, onPick, scale = 1 }) {
  const canvas = useRef(/** @type {any} */ (null));
  const marks = useRef(/** @type {import("../figures/types").Marks | null} */ (null));
  const size = useSize(canvas);
  const [pointed, setPointed] = useState(/** @type {number | undefined} */ (undefined));
  const [tip, setTip] = useState(/** @type {{text: string, x: number, y: number} | null} */ (null));
  const [colours, ratio] = [theme.value, pixelRatio.value * zoom.value];
  const fixed = heightAt(height, size.width / scale || 600);

  useLayoutEffect(() => {
    if (!size.width || !size.height) return;
    const tall = fixed ? fixed * scale : size.height; // what was measured is a frame behind a new width
    Object.assign(canvas.current, { width: Math.round(size.width * ratio), height: Math.round(tall * ratio) });
    const context = canvas.current.getContext("2d");
    const drawn = { width: size.width / scale, height: tall / scale };
    context.scale(canvas.current.width / drawn.width, canvas.current.height / drawn.height);
    marks.current = drawing.draw(context, data, drawn, colours);
  }, [drawing, data, size, scale, colours, ratio, language.value]);

  useLayoutEffect(() => {
    const drawn = marks.current;
    setTip(drawn && pointed !== undefined && pointed < drawn.count ? drawn.describe(pointed) : null);
  }, [pointed, data, size, scale, language.value]);

  /** @param {MouseEvent} event */
  const under = ({ offsetX, offsetY }) => marks.current?.at(offsetX / scale / zoom.value, offsetY / scale / zoom.value);

  /** @param {number | undefined} mark */
  function pick(mark) {
    setPointed(mark);
    if (mark !== undefined) onPick?.(mark);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Escape") setPointed(undefined);
    const { count = 0, columns = 1, start = 0, transposed } = marks.current ?? {};
    const [right, down] = transposed ? [columns, 1] : [1, columns];
    const move = { ArrowLeft: -right, ArrowRight: right, ArrowUp: -down, ArrowDown: down, Enter: 0 }[event.key];
    if (move === undefined || !count) return;
    event.preventDefault();
    const from = pointed !== undefined && pointed < count ? pointed : start;
    pick(from + move >= 0 && from + move < count ? from + move : from);
  }

  return (
    <div class="plot" style={fixed ? { flex: "none", height: `${fixed * scale}px`, minHeight: 0 } : undefined}>
      <canvas
        ref={canvas}
        class={onPick ? "pickable" : undefined}
        role="img"
        tabIndex={0}
        aria-label={`${title}. ${t("arrowKeys")}`}
        onPointerMove={(event) => setPointed(under(event))}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointed(undefined)}
        onClick={(event) => pick(under(event))}
        onFocus={(event) => event.currentTarget.matches(":focus-visible") && setPointed(marks.current?.start ?? 0)}
        onBlur={() => setPointed(undefined)}
        onKeyDown={onKeyDown}
      />
      <div role="status">{tip && <Tip text={tip.text} x={tip.x * scale} y={tip.y * scale} width={size.width} />}</div>
    </div>
  );
}

/** Slides along its own width as the point does, so that it never leaves the figure. Near the top it hangs below. @param {{text: string, x: number, y: number, width: number}} props */
function Tip({ text, x, y, width }) {
  const along = `${(100 * x) / width}%`;
  const transform = `translate(-${along}, ${y < 64 ? "16px" : "calc(-100% - 16px)"})`;
  return (
    <>
      <span class="tip-ring" style={{ left: `${x}px`, top: `${y}px` }} />
      <span class="tip" style={{ left: along, top: `${y}px`, transform }}>
        {legible(text)}
      </span>
    </>
  );
}
