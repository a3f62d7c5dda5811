// Replaces PyScript's caches: a worker from a data: URL has no IndexedDB, and a page may be denied it.
export default class {
  sync() {}
  close() {}
}
