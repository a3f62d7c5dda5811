import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../../web/app/connection.js";
import { fakeWorkers, settled } from "./fakes.js";

/** A Python whose whole state is a list of words, with one undo entry for each `history` key. */
async function connected(commands = {}) {
  let checkpoints = 0;
  const history = [];
  const start = fakeWorkers(({ name, args, supplied }, data, worker) => {
    worker.words ??= [];
    if (name in commands) return commands[name](worker, args, supplied && new TextDecoder().decode(data));
    if (name === "type") worker.words.push(args.word);
    if (name === "recovery.restore") {
      if (!supplied) return { missing: args.root };
      worker.words = JSON.parse(new TextDecoder().decode(data));
    }
    if (name !== "recovery.checkpoint") return { result: worker.words };
    const root = `root-${++checkpoints}`;
    const keep = [root, ...history];
    const pickles = Object.fromEntries(keep.map((key, index) => [key, { $bytes: index + 1 }]));
    const result = { root: [root], keep, pickles, moments: history.map((key) => ({ claim: [key] })) };
    return [{ result }, ...[JSON.stringify(worker.words), ...history].map((text) => new TextEncoder().encode(text))];
  });
  const connection = new Connection(start);
  await connection.open();
  const words = async () => (await connection.call({ name: "read" })).result;
  const type = (word) => connection.keep({ name: "type", args: { word } });
  return { connection, start, workers: start.workers, words, type, history };
}

test("a restart brings back the checkpoint, then each thing typed since, once", async () => {
  const { connection, workers, words, type } = await connected();
  await type("before");
  await connection.checkpoint();
  await type("after");
  workers[0].die();
  assert.equal(connection.status.value, "restarting");
  await type("meanwhile");
  assert.deepEqual(await words(), ["before", "after", "meanwhile"]);
  workers[1].die();
  assert.deepEqual(await words(), ["before", "after", "meanwhile"]);
  assert.deepEqual([connection.status.value, connection.restarted.value], ["running", { reason: "died" }]);
});

test("a job goes on between questions, and stops when it is told to", async () => {
  let done = 0;
  const slice = () => ({ progress: [++done, 100] });
  const { connection, workers, words } = await connected({
    job: slice,
    continue: slice,
    stop: () => ({ result: done }),
  });
  const between = async ([done]) => (await words()) && done < 2;
  assert.equal((await connection.call({ name: "job" }, { between })).result, 2);
  assert.deepEqual(workers[0].heard, ["job", "read", "continue", "read", "stop"]);
});

test("a worker that dies during a restart is replaced, with more patience", async () => {
  const { connection, workers, words, type } = await connected({
    type(worker, { word }) {
      if (worker === workers[1]) return worker.die();
      return { result: worker.words.push(word) };
    },
  });
  await type("kept");
  connection.restart("killed");
  assert.deepEqual(await words(), ["kept"]);
  assert.deepEqual(
    workers.map((worker) => worker.ended()),
    [true, true, false],
  );
  assert.ok(workers[2].patience > workers[1].patience);
});

test("something typed that ends every Python is given up", async () => {
  const { connection, words, type } = await connected({ poison: (worker) => worker.die() });
  await type("kept");
  await assert.rejects(connection.keep({ name: "poison" }), { reason: "died" });
  assert.deepEqual(await words(), ["kept"]);
});

test("when no Python will start, the work waits for another try", async () => {
  const { connection, start, words, type } = await connected();
  await type("before");
  await connection.checkpoint();
  start.failures = 3;
  connection.restart("killed");
  await assert.rejects(type("meanwhile"), { reason: "killed" });
  assert.equal(connection.status.value, "failed");
  connection.restart("died");
  assert.deepEqual(await words(), ["before", "meanwhile"]);
});

test("Save outlasts a restart, but what the user stopped is not run again", async (context) => {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const { connection, workers } = await connected({ endless() {} });
  const stopped = assert.rejects(connection.insist({ name: "endless" }), { reason: "killed", wasRunning: true });
  await settled();
  context.mock.timers.tick(1000);
  assert.equal(connection.heldUp.value, false);
  const saving = connection.insist({ name: "save" });
  await settled();
  context.mock.timers.tick(60_000);
  assert.equal(connection.heldUp.value, true);
  connection.restart("killed");
  await Promise.all([stopped, saving]);
  assert.deepEqual([workers[1].heard, connection.heldUp.value], [["save"], false]);
});

test("a view that keeps filling the memory is refused until the next change", async () => {
  const { connection, workers, words } = await connected({ greedy: (worker) => worker.die("memory") });
  for (let tries = 0; tries < 5; tries++)
    await assert.rejects(connection.insist({ name: "greedy" }), { reason: "memory" });
  await words();
  assert.equal(workers.length, 3);
  connection.forgive();
  await assert.rejects(connection.call({ name: "greedy" }));
  await words();
  assert.equal(workers.length, 4);
});

test("an undo entry that Python lets go can still be read", async () => {
  const { connection, history } = await connected({
    open: (_worker, { claim }, supplied) => (supplied ? { result: supplied } : { missing: claim }),
  });
  const dropped = [];
  connection.onDropped.add((entry) => dropped.push(entry));
  history.push("oldest", "newer");
  await connection.checkpoint();
  history.shift();
  await connection.checkpoint();
  await connection.checkpoint();
  assert.equal(dropped.length, 1);
  const [{ moment, pickles }] = dropped;
  assert.equal((await connection.call({ name: "open", args: moment }, { pickles })).result, "oldest");
});
