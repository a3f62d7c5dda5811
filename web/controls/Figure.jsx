import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { download } from "../app/files.js";
import { screen } from "../app/store.js";
import { png } from "../figures/png.js";
import { theme } from "../figures/theme.js";
import { language, t } from "../text/language.js";
import { Dialog } from "./Dialog.jsx";
import { Table } from "./Table.jsx";

const pixelRatio = signal(devicePixelRatio);
(function followPixelRatio() {
  pixelRatio.value = devicePixelRatio;
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followPixelRatio, { once: true });
})();

/**
 * A canvas with all that every figure offers: exact numbers by pointer and keyboard, a table, and a PNG.
 * With no `height` it fills the room that its card gives it.
 * @template Data
 * @param {{name: string, title: string, caption?: import("preact").ComponentChildren, drawing: import("../figures/types").Drawing<Data>,
 *   data: Data, height?: number | ((width: number) => number), stale?: boolean, onPick?: (mark: number) => void}} props
 */
export function Figure({ name, title, caption, drawing, data, height, stale, onPick }) {
  const canvas = useRef(/** @type {any} */ (null));
  const marks = useRef(/** @type {import("../figures/types").Marks | null} */ (null));
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [pointed, setPointed] = useState(/** @type {number | undefined} */ (undefined));
  const [tip, setTip] = useState(/** @type {{text: string, x: number, y: number} | null} */ (null));
  const [tableOpen, setTableOpen] = useState(false);
  const [colours, ratio] = [theme.value, pixelRatio.value];

  useLayoutEffect(() => {
    const measure = () => setSize({ width: canvas.current.clientWidth, height: canvas.current.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(canvas.current);
    measure();
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (!size.width || !size.height) return;
    Object.assign(canvas.current, { width: Math.round(size.width * ratio), height: Math.round(size.height * ratio) });
    const context = canvas.current.getContext("2d");
    context.scale(canvas.current.width / size.width, canvas.current.height / size.height);
    marks.current = drawing.draw(context, data, size, colours);
  }, [drawing, data, size, colours, ratio, language.value]);

  useLayoutEffect(() => {
    const drawn = marks.current;
    setTip(drawn && pointed !== undefined && pointed < drawn.count ? drawn.describe(pointed) : null);
  }, [pointed, data, size, language.value]);

  /** @param {MouseEvent} event */
  const under = (event) => marks.current?.at(event.offsetX, event.offsetY);

  /** @param {number | undefined} mark */
  function pick(mark) {
    setPointed(mark);
    if (mark !== undefined) onPick?.(mark);
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Escape") setPointed(undefined);
    const { count = 0, columns = 1, start = 0 } = marks.current ?? {};
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Enter: 0 }[event.key];
    if (move === undefined || !count) return;
    event.preventDefault();
    const from = pointed !== undefined && pointed < count ? pointed : start;
    pick(from + move >= 0 && from + move < count ? from + move : from);
  }

  const savePng = async () => download(await png(screen.peek(), [{ title, drawing, data, size }]), `${name}.png`);
  const fixedHeight = typeof height === "function" ? height(size.width || 600) : height;

  return (
    <figure class={`figure${stale ? " stale" : ""}`} data-figure={name}>
      <div class="plot" style={fixedHeight ? { flex: "none", height: `${fixedHeight}px`, minHeight: 0 } : undefined}>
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
        <div role="status">{tip && <Tip {...tip} width={size.width} />}</div>
      </div>
      <figcaption>
        <span>{caption}</span>
        <span class="figure-tools">
          <button type="button" class="link" aria-label={t("tableOf", { title })} onClick={() => setTableOpen(true)}>
            {t("table")}
          </button>
          <button type="button" class="link" aria-label={t("pngOf", { title })} onClick={savePng}>
            PNG
          </button>
        </span>
      </figcaption>
      {tableOpen && (
        <Dialog title={title} onClose={() => setTableOpen(false)}>
          <Table label={title} rows={drawing.table(data)} />
        </Dialog>
      )}
    </figure>
  );
}

/** Slides along its own width as the point does, so that it never leaves the figure. @param {{text: string, x: number, y: number, width: number}} props */
function Tip({ text, x, y, width }) {
  const along = `${(100 * x) / width}%`;
  return (
    <>
      <span class="tip-ring" style={{ left: `${x}px`, top: `${y}px` }} />
      <span class="tip" style={{ left: along, top: `${y}px`, transform: `translate(-${along}, calc(-100% - 16px))` }}>
        {text}
      </span>
    </>
  );
}
