import assert from "node:assert/strict";
import { test } from "node:test";
import { Turns } from "../../web/app/turns.js";
import { settled } from "./fakes.js";

/** A change that lasts until it is told to end. */
function held(turns, log, name) {
  const change = {};
  change.done = turns.take((turn) => {
    log.push(name);
    return new Promise((end, fail) => Object.assign(change, { turn, end, fail }));
  });
  return change;
}

test("changes run one at a time, in order, and a failure does not hold up the next", async () => {
  const [turns, log] = [new Turns(), []];
  const [first, second] = ["first", "second"].map((name) => held(turns, log, name));
  await settled();
  assert.deepEqual(log, ["first"]);
  first.fail(new Error("refused"));
  await assert.rejects(first.done, /refused/);
  await settled();
  second.end(7);
  assert.equal(await second.done, 7);
  assert.deepEqual(log, ["first", "second"]);
});

test("Stop reaches a change that has not begun, and no later one", async () => {
  const turns = new Turns();
  turns.stop();
  const changes = [turns.take(async ({ stopped }) => stopped), turns.take(async ({ stopped }) => stopped)];
  turns.stop();
  assert.deepEqual(await Promise.all(changes), [true, false]);
});

test("a question waits for earlier changes, but not for a long job", async () => {
  const [turns, log] = [new Turns(), []];
  const [short] = ["short", "long"].map((name) => held(turns, log, name));
  turns.earlier().then(() => log.push("question"));
  await settled();
  short.end();
  await settled();
  assert.deepEqual(log, ["short", "long"]);
  turns.inJob.value = true;
  await settled();
  assert.deepEqual(log, ["short", "long", "question"]);
});
