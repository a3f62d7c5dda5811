// A class's handed-in files become one table. Python reads each file and changes nothing.
import { signal } from "@preact/signals";
import { ask } from "../../app/link.js";
import { attempt, ignoreFailure } from "../../app/refusals.js";
import { constants } from "../../app/store.js";
import { language } from "../../text/language.js";

/** The files, by their paths. @typedef {Map<string, () => Promise<File>>} Found */

/** @type {import("@preact/signals").Signal<{task: symbol, done: number, total: number, table?: import("../../app/types").ClassTable} | null>} */
export const classwork = signal(null);

/** @param {() => Promise<Found>} find */
async function collect(find) {
  const task = Symbol();
  classwork.value = { task, done: 0, total: 0 };
  const wanted = () => classwork.peek()?.task === task; // until the dialog is closed, or another folder is dropped
  await attempt("class", async () => {
    const found = await find();
    const paths = await ask("classwork.ordered", { paths: [...found.keys()] });
    const [rows, total] = [/** @type {import("../../app/types").Result<"classwork.row">[]} */ ([]), paths.length];
    for (const path of paths) {
      if (!wanted()) return;
      classwork.value = { task, done: rows.length, total };
      rows.push(await rowOf(path, /** @type {() => Promise<File>} */ (found.get(path))));
    }
    const table = await ask("classwork.table", { rows });
    if (wanted()) classwork.value = { task, done: total, total, table };
  });
}

/** A file that is too large, or cannot be read, still gets its row. @param {string} path @param {() => Promise<File>} open */
async function rowOf(path, open) {
  const file = await open().catch(() => undefined);
  const size = file?.size ?? 0;
  const bytes =
    size > constants.peek().most_bytes.experiment ? undefined : await file?.arrayBuffer().catch(() => undefined);
  return ask("classwork.row", { path, size, language: language.peek() }, { data: bytes && new Uint8Array(bytes) });
}

/** @param {File[]} files */
export const collectPicked = (files) =>
  ignoreFailure(
    collect(async () => new Map(files.map((file) => [file.webkitRelativePath || file.name, async () => file]))),
  );

/** Takes a dropped folder, or several experiment files, and says whether it did. @param {DataTransfer} dropped */
export function collectDropped({ items, files }) {
  const dropped = /** @type {any[]} */ ([...items].filter(({ kind }) => kind === "file"));
  if (dropped.some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    // Chromium cannot read entries from a file:// page. It has handles instead, which the other browsers lack.
    const roots = dropped.map((item) => item.getAsFileSystemHandle?.() ?? asHandle(item.webkitGetAsEntry()));
    ignoreFailure(collect(() => within(roots, "", new Map())));
  } else if ([...files].filter(({ name }) => /\.json$/i.test(name)).length > 1) collectPicked([...files]);
  else return false;
  return true;
}

/** @param {Iterable<any> | AsyncIterable<any>} handles @param {string} folder @param {Found} found */
async function within(handles, folder, found) {
  for await (const handle of handles) {
    if (handle.kind === "file") found.set(folder + handle.name, () => handle.getFile());
    else await within(handle.values(), `${folder}${handle.name}/`, found);
  }
  return found;
}

/** @param {any} entry @returns {object} */
const asHandle = (entry) => ({
  name: entry.name,
  kind: entry.isFile ? "file" : "directory",
  getFile: () => new Promise((give, fail) => entry.file(give, fail)),
  async *values() {
    const reader = entry.createReader();
    /** A folder gives its entries some at a time. @returns {Promise<any[]>} */
    const more = () => new Promise((give, fail) => reader.readEntries(give, fail));
    for (let some = await more(); some.length; some = await more()) yield* some.map(asHandle);
  },
});
