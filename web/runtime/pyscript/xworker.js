// Replaces polyscript's worker factory, whose blob: URL Chromium refuses on file://.
import coincident from "coincident/window/main";

const { Worker: PyScriptWorker } = coincident({ transfer: false });

/** @type {Worker[]} */
const unclaimed = [];

/** Starts the worker that the next `PyWorker` call takes over, so that it can be fed, or ended, before it is ready. */
export function spawnWorker() {
  /** @type {Worker} */
  const worker = new PyScriptWorker(WORKER_URL);
  unclaimed.push(worker);
  return worker;
}

export default () => unclaimed.shift();
