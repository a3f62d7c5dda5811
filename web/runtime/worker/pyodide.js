import { loadPyodide } from "pyodide";
import { unpack } from "../archive.js";

/**
 * Starts Pyodide from parts that are still being opened.
 * @param {{wasm: Promise<WebAssembly.Module>, glue: Promise<string>, archives: Promise<ArrayBuffer[]>}} parts
 * @returns {Promise<import("pyodide").PyodideAPI>}
 */
export async function loadEmbeddedPyodide({ wasm, glue, archives }) {
  wasm.catch(() => {}); // it may fail before anything waits for it, and is reported below
  // Pyodide fetches its WebAssembly and its standard library. Both get there another way, below.
  globalThis.fetch = async () => new Response();
  const createPyodideModule = Function(`${await glue}; return glue.default`)();
  return new Promise((resolve, reject) => {
    // Left to itself, Pyodide would log a failure here and wait for ever.
    WebAssembly.instantiateStreaming = (_response, imports) => {
      const result = wasm.then(async (module) => ({
        module,
        instance: await WebAssembly.instantiate(module, imports),
      }));
      result.catch(reject);
      return result;
    };
    loadPyodide({
      indexURL: "lab://pyodide/",
      lockFileContents: PYODIDE_LOCK,
      createPyodideModule,
      env: { PYTHONPATH: "/lib/python3.14" },
      async fsInit(FS) {
        for (const archive of await archives) unpack(FS, new Uint8Array(archive));
      },
    }).then(resolve, reject);
  });
}
