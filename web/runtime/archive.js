/**
 * Writes the files of an archive (see tools/archive.py) into Python's file system, which keeps the bytes uncopied.
 * @param {{mkdirTree: (path: string) => void, writeFile: (path: string, content: Uint8Array, options: object) => void}} FS
 * @param {Uint8Array} archive
 */
export function unpack(FS, archive) {
  let offset = archive.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {Record<string, number>} */
  const sizes = JSON.parse(new TextDecoder().decode(archive.subarray(0, offset)));
  const folders = new Set(Object.keys(sizes).map((path) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) FS.mkdirTree(folder);
  for (const [path, size] of Object.entries(sizes)) {
    FS.writeFile(path, archive.subarray(offset, offset + size), { canOwn: true });
    offset += size;
  }
}
