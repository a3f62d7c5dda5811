// Replaces polyscript's package cache, since a worker from a data: URL has no IndexedDB.
export default class {
  sync() {}
  close() {}
}
