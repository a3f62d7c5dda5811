// Workers on other cores, started by Python's worker when Python first asks for them. They end when it does.
import { helper } from "./helper.js";

const IDLE_MS = 60_000; // then their memory is given back
const RETRY_MS = 2000;
// No event tells of a worker's death, so one that is this late with an errand is taken for dead.
const patience = (/** @type {number} */ seconds) => 2000 + 20 * 1000 * seconds;

class Errand {
  /** @type {"sent" | "done" | "lost"} */
  state = "sent";
  /** @type {ArrayBuffer | null} */
  results = null;

  /** @param {number} seconds */
  constructor(seconds) {
    this.seconds = seconds;
  }

  take() {
    const bytes = new Uint8Array(/** @type {ArrayBuffer} */ (this.results));
    this.results = null;
    return bytes;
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
      if (errand) Object.assign(errand, { state: data ? "done" : "lost", results: data });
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
   * @param {number} number of the module @param {[Uint8Array, Uint8Array, Int32Array]} parts
   * @param {number} count @param {number} start @param {number} end @param {number} seconds that it may take
   */
  send(number, [module, bytes, calls], count, start, end, seconds) {
    const chosen = offered.reduce((best, next) => (next.errands.length < best.errands.length ? next : best));
    const errand = new Errand(seconds);
    chosen.worker.postMessage({ number, module, bytes, calls, count, start, end }, [module.buffer, bytes.buffer]);
    if (chosen.errands.push(errand) === 1) chosen.watch();
    return errand;
  },
};

/** @param {() => void} listener called whenever an errand may have ended */
export function hearNews(listener) {
  onNews = listener;
}
