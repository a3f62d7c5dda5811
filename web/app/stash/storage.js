// IndexedDB, as the stash uses it.
import { createStore, getMany, keys, promisifyRequest } from "idb-keyval";

/** @type {import("idb-keyval").UseStore | undefined} */
let opened;

/** @template T @param {(store: import("idb-keyval").UseStore) => Promise<T>} task */
async function withStore(task) {
  try {
    opened ??= createStore("micro-transformer-lab", "stash");
    return await task(opened);
  } catch (error) {
    opened = undefined;
    throw error;
  }
}

/** @type {import("./store.js").Storage} */
export const browserStorage = {
  keys: () => withStore(async (store) => (await keys(store)).map(String)),
  read: (wanted) => withStore((store) => getMany(wanted, store)),
  commit: (puts, deletes) =>
    withStore((store) =>
      store("readwrite", (records) => {
        for (const [key, value] of puts) records.put(value, key);
        for (const key of deletes) records.delete(key);
        return promisifyRequest(records.transaction);
      }),
    ),
};
