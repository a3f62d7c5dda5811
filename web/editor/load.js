import { signal } from "@preact/signals";
import { inflate, payload } from "../runtime/payload.js";

/** @type {import("@preact/signals").Signal<typeof import("./main.js") | null>} */
const library = signal(null);
let asked = false;

async function open() {
  library.value = Function(`${await inflate(payload("editor")).text()}; return editor`)();
}

/** main.js, or null until it has been opened. The first call opens it, and components that asked are drawn again. */
export function editorLibrary() {
  if (!asked) open();
  asked = true;
  return library.value;
}
