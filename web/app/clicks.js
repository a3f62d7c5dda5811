// A press is one action on the control that it began on, whatever the page does meanwhile: the control may move before
// the release, and another may take its place by a double-click's second click.
// The keyboard is never held back, nor a button marked `data-repeats`, which only steps through something.

/** A third click belongs to the first one for this long. After that, the user is clicking on purpose. */
const BURST = 700;
/** A touch screen does not count taps. */
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };
/** A pointer that goes further than this before its release has been drawn away on purpose. */
const TREMBLE = 4;

/** The last click on a button. @type {MouseEvent | undefined} */
let pressed;
/** The press that is not yet released. @type {{event: MouseEvent, control: HTMLElement | null} | undefined} */
let held;

/** @param {MouseEvent} one @param {MouseEvent} other */
const pixelsApart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

/** @param {MouseEvent} event */
function isEcho(event) {
  if (!pressed) return false;
  const since = event.timeStamp - pressed.timeStamp;
  if (event.detail > 1) return event.detail === 2 || since < BURST;
  const isNear = pixelsApart(event, pressed) < DOUBLE_TAP.pixels;
  return "pointerType" in event && event.pointerType === "touch" && isNear && since < DOUBLE_TAP.milliseconds;
}

/** The held control, if it has moved from under a pointer that stayed still. @param {MouseEvent} release */
function movedAway(release) {
  if (!held?.control?.isConnected || held.control.contains(/** @type {Node} */ (release.target))) return null;
  return pixelsApart(held.event, release) <= TREMBLE ? held.control : null;
}

/** @param {MouseEvent} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function filter(event) {
  if (!event.detail) return; // from the keyboard or a script
  if (isEcho(event)) return swallow(event);
  const target = /** @type {Element} */ (event.target);
  if (event.type === "mousedown") {
    held = { event, control: target.closest("button, summary, label, [type=checkbox]") };
    return;
  }
  const moved = movedAway(event);
  const button = (moved ?? target).closest("button");
  pressed = button && !button.closest("[data-repeats]") ? event : undefined;
  held = undefined;
  if (!moved) return;
  swallow(event);
  moved.click();
}

/** A slider moves as soon as the mouse goes down, so a second press is held back too. */
export function steadyClicks() {
  for (const type of /** @type {const} */ (["mousedown", "click"])) addEventListener(type, filter, { capture: true });
}
