// Preferences that are no one's work, such as the language. Where storage is refused, they last for the visit.

/** @template T @param {(storage: Storage) => T} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {}
}

/** @param {string} name */
export function remembered(name) {
  const key = `micro-transformer-lab.${name}`;
  return {
    read: () => withStorage((storage) => storage.getItem(key)) ?? undefined,
    write: (/** @type {string} */ value) => withStorage((storage) => storage.setItem(key, value)),
  };
}
