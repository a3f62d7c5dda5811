import assert from "node:assert/strict";
import { test } from "node:test";
import { clearestSpot } from "../../web/controls/spot.js";

const EMPTY = { size: { width: 300, height: 100 }, view: { width: 324, height: 700 }, controls: [], surfaces: [] };
const row = (top) => ({ left: 0, top, width: 324, height: 30 });

test("a notice takes the only gap between the controls, and stays there while it is clear", () => {
  const controls = [0, 80, 160, 320, 400, 480, 560, 640].map(row);
  const present = clearestSpot({ ...EMPTY, controls });
  assert.ok(present.top >= 190 && present.top + 100 <= 320);
  assert.equal(clearestSpot({ ...EMPTY, present }), present);
  assert.notEqual(clearestSpot({ ...EMPTY, controls: [row(250)], present }).top, present.top);
});

test("where it must cover something, that is not what the pointer is on", () => {
  const controls = Array.from({ length: 14 }, (_, index) => row(index * 50));
  const { top } = clearestSpot({ ...EMPTY, controls });
  const moved = clearestSpot({ ...EMPTY, controls, pointer: { x: 100, y: top + 50 } });
  assert.ok(Math.abs(moved.top - top) > 50);
});
