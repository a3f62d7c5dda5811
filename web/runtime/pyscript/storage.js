// Replaces polyscript's package cache, since a worker from a data: URL has no IndexedDB.
export default class extends Map {
  constructor() {
    super(); // polyscript passes the database's name
  }
  sync() {}
  close() {}
}
