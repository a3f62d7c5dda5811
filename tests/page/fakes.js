// A worker and a storage that behave like the real ones, in memory.

/** Let every promise that can settle do so. */
export const settled = () => new Promise((resume) => setImmediate(resume));

export function fakeStorage() {
  const records = new Map();
  return {
    records,
    broken: false,
    keys: async () => [...records.keys()],
    read: async (keys) => keys.map((key) => structuredClone(records.get(key))),
    async commit(puts, deletes) {
      if (this.broken) throw new Error("QuotaExceededError");
      for (const [key, value] of puts) records.set(key, structuredClone(value));
      for (const key of deletes) records.delete(key);
    },
  };
}

/**
 * Stands in for `startPython`. Each worker answers in order with `answer(request, data, worker)`, which gives a reply,
 * or a reply and its buffers. One that gives nothing leaves the worker stuck.
 */
export function fakeWorkers(answer) {
  const workers = [];
  async function start({ onDeath, patience }) {
    if (start.failures-- > 0) throw new Error("Python did not start.");
    const pending = [];
    let ending;
    const worker = {
      patience,
      heard: [],
      ended: () => Boolean(ending),
      call: (text, data) =>
        new Promise((resolve, reject) => {
          if (ending) return reject(ending);
          if (pending.push({ request: JSON.parse(text), data, resolve, reject }) === 1) queueMicrotask(work);
        }),
      terminate() {
        ending ??= new Error("Python was stopped.");
        for (const { reject } of pending.splice(0)) reject(ending);
      },
      die(reason = "died") {
        worker.terminate();
        onDeath(reason);
      },
    };
    function work() {
      while (pending.length) {
        worker.heard.push(pending[0].request.name);
        const [reply, ...buffers] = [answer(pending[0].request, pending[0].data, worker)].flat();
        if (!reply) return;
        pending.shift()?.resolve([JSON.stringify(reply), ...buffers]);
      }
    }
    workers.push(worker);
    return worker;
  }
  return Object.assign(start, { workers, failures: 0 });
}
