import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../text/language.js";
import { clearestSpot } from "./spot.js";

const CONTROLS = "button, input, select, summary, label, a, .floating";
/** Large, so that a covered corner matters less. */
const SURFACES = "textarea, [contenteditable], canvas";
const AT_REST = 150;

/** @type {{x: number, y: number} | undefined} */
let pointer;
addEventListener("pointermove", ({ clientX: x, clientY: y, pointerType }) => {
  pointer = pointerType === "touch" ? undefined : { x, y };
});

/** @param {HTMLElement} notice */
function place(notice) {
  /** @param {string} selector */
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((element) => !notice.contains(element) && !element.closest("dialog, details:not([open]) > :not(summary)"))
      .map((element) => element.getBoundingClientRect())
      .filter(({ width, top, bottom }) => width > 0 && bottom > 0 && top < innerHeight);
  const box = notice.getBoundingClientRect();
  const { left, top } = clearestSpot({
    size: box,
    view: { width: document.documentElement.getBoundingClientRect().width, height: innerHeight },
    controls: boxes(`${CONTROLS}, :focus`),
    surfaces: boxes(SURFACES),
    pointer,
    present: notice.style.top ? box : undefined,
  });
  const zoom = box.width / notice.offsetWidth; // in the projector view
  // The `min` holds it in a window that is being narrowed.
  Object.assign(notice.style, { left: `min(${left / zoom}px, 100% - var(--width))`, top: `${top / zoom}px` });
}

/**
 * Floats over the page, so that nothing moves when it comes or goes, and keeps clear of the controls and the pointer.
 * @param {{children: import("preact").ComponentChildren}} props
 */
export function Floating({ children }) {
  const ref = useRef(/** @type {any} */ (null));
  useLayoutEffect(() => {
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const placeAtRest = () => {
      clearTimeout(timer);
      timer = setTimeout(() => ref.current.matches(":hover, :focus-within") || place(ref.current), AT_REST);
    };
    const listening = new AbortController();
    for (const type of ["scroll", "resize", "click"]) addEventListener(type, placeAtRest, { signal: listening.signal });
    const sizes = new ResizeObserver(placeAtRest);
    for (const element of [document.body, ref.current]) sizes.observe(element);
    place(ref.current);
    return () => {
      clearTimeout(timer);
      listening.abort();
      sizes.disconnect();
    };
  }, []);
  return (
    <div class="floating" ref={ref}>
      {children}
    </div>
  );
}

/** News for the whole page. @param {{text: string, choices?: [string, () => void][], children?: import("preact").ComponentChildren}} props */
export function Notice({ text, choices = [], children }) {
  return (
    <Floating>
      <p class="notice">
        <span>{text}</span>
        {children}
        {choices.map(([label, choose]) => (
          <button type="button" onClick={choose}>
            {label}
          </button>
        ))}
      </p>
    </Floating>
  );
}

/** A notice that the user may put away. @param {{text: string, choices?: [string, () => void][]}} props */
export function Closable({ text, choices = [] }) {
  const [closed, setClosed] = useState(false);
  return closed ? null : <Notice text={text} choices={[...choices, [t("close"), () => setClosed(true)]]} />;
}
