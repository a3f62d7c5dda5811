// Files in and out of the browser.
import { ask } from "./link.js";
import { constants, screen } from "./store.js";

const URL_LIFETIME = 60_000;

/** A file's bytes. One past its limit is refused unread. @param {Blob} file @param {"text" | "experiment" | "lesson"} kind */
export async function readFile(file, kind) {
  const limit = constants.peek().most_bytes[kind];
  if (file.size > limit) await ask("files.too_large", { limit });
  return new Uint8Array(await file.arrayBuffer());
}

/** Downloads carry the student's name, unless they are for a whole class. The browser replaces what a file name cannot hold. @param {Blob} blob @param {string} name */
export function download(blob, name, { signed = true } = {}) {
  const student = screen.peek().student.trim().slice(0, 40);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = student && signed ? `${student}-${name}` : name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFETIME);
}
