// A double-click on a button is one action, whatever has taken the button's place by the second click.
// The keyboard is never held back, nor a button marked `data-repeats`, which only steps through something.

/** A third click belongs to the first one for this long. After that, the user is clicking on purpose. */
const BURST = 700;
/** A touch screen does not count taps. */
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };

/** @type {MouseEvent | undefined} */
let pressed;

/** @param {MouseEvent} event */
function isEcho(event) {
  if (!pressed) return false;
  const since = event.timeStamp - pressed.timeStamp;
  if (event.detail > 1) return event.detail === 2 || since < BURST;
  const isNear = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < DOUBLE_TAP.pixels;
  return "pointerType" in event && event.pointerType === "touch" && isNear && since < DOUBLE_TAP.milliseconds;
}

/** @param {MouseEvent} event */
function filter(event) {
  if (!event.detail) return; // from the keyboard or a script
  if (isEcho(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click") {
    const button = /** @type {Element} */ (event.target).closest("button");
    pressed = button && !button.closest("[data-repeats]") ? event : undefined;
  }
}

/** A slider moves as soon as the mouse goes down, so that is held back too. */
export function ignoreSecondClicks() {
  for (const type of /** @type {const} */ (["mousedown", "click"])) addEventListener(type, filter, { capture: true });
}
