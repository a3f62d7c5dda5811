// Workers on other cores, started by Python's worker when Python first asks for them. They end when it does.
import { helper } from "./helper.js";

const IDLE_MS = 60_000; // then their memory is given back
const RETRY_MS = 2000;
// No event tells of a worker's death, so one that is this late with an errand is taken for dead.
const patience = (/** @type {number} */ seconds) => 2000 + 20 * 1000 * seconds;

/** Buffers that carry an errand there and back. Fresh memory would cost more than the copying. @type {ArrayBuffer[]} */
const spareCrates = [];

/** @param {number} size */
function crateFor(size) {
  const at = spareCrates.findIndex((crate) => crate.byteLength >= size);
  const [spare] = spareCrates.splice(at, 1); // one that is too small makes way
  return at < 0 ? new ArrayBuffer(size) : spare;
}

class Errand {
  /** @type {"sent" | "done" | "lost"} */
  state = "sent";
  /** @type {ArrayBuffer | null} */
  crate = null;
  /** The seconds that the helper worked on it, once its results are taken. */
  spent = 0;

  /** @param {number} size of its results @param {number} seconds */
  constructor(size, seconds) {
    this.size = size;
    this.seconds = seconds;
  }

  /** The results, which last until the next errand is sent. */
  take() {
    const crate = /** @type {ArrayBuffer} */ (this.crate);
    this.spent = new DataView(crate).getFloat64(this.size);
    spareCrates.push(crate);
    this.crate = null;
    return new Uint8Array(crate, 0, this.size);
  }
}

/** @type {Set<Helper>} */
const hired = new Set();
/** Those that the last call of `free` counted. @type {Helper[]} */
let offered = [];
let hiringResumes = 0;
let onNews = () => {};

class Helper {
  ready = false;
  /** It answers in order. @type {Errand[]} */
  errands = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;
  worker = new Worker(`data:text/javascript,${encodeURIComponent(`(${helper})()`)}`);

  constructor() {
    this.worker.onmessage = ({ data }) => {
      const errand = this.errands.shift();
      if (errand) Object.assign(errand, { state: data ? "done" : "lost", crate: data });
      this.ready = true;
      this.watch();
      onNews();
    };
    this.worker.onerror = (event) => {
      event.preventDefault(); // or the page would take it for the end of Python
      this.dismiss();
    };
    this.watch();
  }

  watch() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.dismiss(), this.errands.length ? patience(this.errands[0].seconds) : IDLE_MS);
  }

  dismiss() {
    if (this.errands.length || !this.ready) hiringResumes = performance.now() + RETRY_MS;
    clearTimeout(this.timer);
    this.worker.terminate();
    hired.delete(this);
    spareCrates.length = 0;
    for (const errand of this.errands.splice(0)) errand.state = "lost";
    onNews();
  }
}

/** What py/transformer_lab/simd/host.py calls. */
export const helpers = {
  /** @param {number} most @param {number} busyWith */
  free(most, busyWith) {
    try {
      while (hired.size < most && performance.now() >= hiringResumes) hired.add(new Helper());
    } catch {
      hiringResumes = performance.now() + RETRY_MS;
    }
    offered = [...hired].slice(0, most).filter(({ ready, errands }) => ready && errands.length <= busyWith);
    return offered.length;
  },

  /**
   * `bytes` go at the start of the helper's memory, `calls` holds `count` rows of addresses, and the bytes from
   * `start` to `end` come back.
   * @param {number} number of the module @param {[Uint8Array, Int32Array]} parts @param {import("pyodide/ffi").PyBuffer} bytes
   * @param {number} count @param {number} start @param {number} end @param {number} seconds that it may take
   */
  send(number, [module, calls], bytes, count, start, end, seconds) {
    const chosen = offered.reduce((best, next) => (next.errands.length < best.errands.length ? next : best));
    const errand = new Errand(end - start, seconds);
    const given = bytes.getBuffer("u8");
    const size = given.nbytes;
    const crate = crateFor(Math.max(size, errand.size + Float64Array.BYTES_PER_ELEMENT));
    new Uint8Array(crate).set(/** @type {Uint8Array} */ (given.data));
    given.release();
    chosen.worker.postMessage({ number, module, crate, size, calls, count, start, end }, [module.buffer, crate]);
    if (chosen.errands.push(errand) === 1) chosen.watch();
    return errand;
  },
};

/** @param {() => void} listener called whenever an errand may have ended */
export function hearNews(listener) {
  onNews = listener;
}
