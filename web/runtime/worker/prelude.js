// Hands PyScript the embedded Pyodide, and answers the calls of ../python.js.
import interpreter from "polyscript-pyodide";
import { version } from "pyodide";
import { inflate } from "../payload.js";
import { startPulse } from "../pulse.js";
import { capMemory } from "./memory.js";
import { loadEmbeddedPyodide } from "./pyodide.js";

/** @typedef {(request: string, payload?: Uint8Array) => import("../python.js").Reply} Answer */

/** @param {MessagePort} port @param {Answer} answer */
function serve(port, answer) {
  port.onmessage = ({ data }) => {
    try {
      const reply = answer(data.request, data.payload);
      const buffers = new Set(reply.flatMap((part) => (typeof part === "string" ? [] : [part.buffer])));
      port.postMessage({ reply }, [...buffers]);
    } catch (error) {
      // Python survives its own exceptions. Anything else has unwound its stack behind its back.
      const { name, message } = /** @type {Error} */ (error);
      port.postMessage(name === "PythonError" ? { exception: message } : { fatal: `${name}: ${message}` });
    }
  };
}

/** @param {MessagePort} port @param {{wasm: string, glue: string}} payloads */
async function start(port, payloads) {
  port.postMessage({ progress: 0.25 });
  capMemory(() => port.postMessage({ fatal: "Python's memory is full.", reason: "memory" }));
  const pulse = startPulse().then((pulsePort) => port.postMessage({}, [pulsePort]));
  const pyodide = await loadEmbeddedPyodide({
    wasm: WebAssembly.compileStreaming(inflate(payloads.wasm, "application/wasm")),
    glue: inflate(payloads.glue).text(),
    archives: new Promise((resolve) => {
      port.onmessage = ({ data }) => resolve(data.archives);
    }),
  });
  port.postMessage({ progress: 0.7 });
  // WebKit can end a worker only while it runs JavaScript. Polling this buffer makes an endless loop run some, but
  // slows Python's loops by a third, so the other engines are spared.
  if (!/Chrome\/|Firefox\//.test(navigator.userAgent)) pyodide.setInterruptBuffer(new Int32Array(1));
  pyodide.registerJsModule("_page", { serve: (/** @type {Answer} */ answer) => serve(port, answer) });
  await pulse;
  return pyodide;
}

const starting = new Promise((resolve) => {
  addEventListener("message", (event) => {
    if (!event.data.lab) return;
    event.stopImmediatePropagation(); // PyScript would take this message for one of its own
    resolve(start(event.ports[0], event.data.lab));
  });
});

const { engine } = interpreter;
Object.assign(interpreter, {
  module: () => "data:text/javascript,",
  engine: (/** @type {unknown} */ _module, /** @type {unknown[]} */ ...rest) =>
    engine.call(interpreter, { loadPyodide: () => starting, version }, ...rest),
  // polyscript would log a failed script and report success.
  run: (/** @type {import("pyodide").PyodideAPI} */ pyodide, /** @type {string} */ code) => pyodide.runPython(code),
});
