// Where a notice is least in the way.

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

const MARGIN = 12;
const STEP = 12;
const AROUND_POINTER = 40;
/** What it costs to cover each thing whole. Among equally clear spots, the lowest and leftmost wins. */
const COST = { pointer: 300, control: 100, surface: 4, distance: 0.002 };

/** @param {Box} notice @param {Box} box @returns {number} the share of the box that is covered */
function covered(notice, box) {
  const across = Math.min(notice.left + notice.width, box.left + box.width) - Math.max(notice.left, box.left);
  const down = Math.min(notice.top + notice.height, box.top + box.height) - Math.max(notice.top, box.top);
  return across > 0 && down > 0 ? (across * down) / (box.width * box.height) : 0;
}

/**
 * A notice that is already placed stays at its `present` spot unless another covers fewer controls.
 * @param {{size: {width: number, height: number}, view: {width: number, height: number}, controls: Box[], surfaces: Box[],
 *   pointer?: {x: number, y: number}, present?: Box}} page
 * @returns {Box}
 */
export function clearestSpot({ size: { width, height }, view, controls, surfaces, pointer, present }) {
  const [right, bottom] = [view.width - width - MARGIN, view.height - height - MARGIN].map((edge) => Math.max(edge, 0));
  const side = 2 * AROUND_POINTER;
  const hand = pointer && {
    left: pointer.x - AROUND_POINTER,
    top: pointer.y - AROUND_POINTER,
    width: side,
    height: side,
  };
  /** Any part of a control counts, since a press may land on it. @param {Box} spot */
  const hidden = (spot) =>
    controls.map((box) => covered(spot, box)).reduce((sum, share) => sum + (share && (1 + share) / 2), 0);
  /** @param {Box} spot */
  const cost = (spot) =>
    COST.control * hidden(spot) +
    COST.surface * surfaces.reduce((sum, box) => sum + covered(spot, box), 0) +
    COST.pointer * (hand && covered(spot, hand) ? 1 : 0) +
    COST.distance * (bottom - spot.top + spot.left / 4);

  const stays = present && present.left <= right + MARGIN && present.top <= bottom + MARGIN;
  if (stays && !hidden(present)) return present;
  let best = { left: Math.min(MARGIN, right), top: bottom, width, height };
  let lowest = cost(best);
  for (let top = bottom; top >= 0; top -= STEP)
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      const spot = { left: Math.round(Math.min(MARGIN, right) * (1 - share) + right * share), top, width, height };
      const its = cost(spot);
      if (its < lowest) [best, lowest] = [spot, its];
    }
  return stays && hidden(present) <= hidden(best) ? present : best;
}
