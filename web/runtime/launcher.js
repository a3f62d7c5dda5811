// A script of its own, early in the file: Python's worker opens its WebAssembly while the rest is still being read.
import coincident from "coincident/window/main";
import { payload } from "./payload.js";

// Not polyscript's own worker factory, whose blob: URL Chromium refuses on file://.
const { Worker: PyScriptWorker } = coincident({ transfer: false });

/** @param {boolean} pulseFirst */
function launch(pulseFirst) {
  const { port1: port, port2: workerPort } = new MessageChannel();
  /** @type {Worker} */
  const worker = new PyScriptWorker(WORKER_URL);
  /** @type {Promise<string>} */
  const failure = new Promise((resolve) => worker.addEventListener("error", (event) => resolve(event.message)));
  worker.postMessage({ lab: { wasm: payload("wasm"), glue: payload("glue"), pulseFirst } }, [workerPort]);
  return { worker, port, failure };
}

const early = [launch(false)];

/** A worker that waits for its files: the one begun above, and after that a new one. @param {boolean} pulseFirst */
export const nextWorker = (pulseFirst) => early.pop() ?? launch(pulseFirst);
