// The page as a file: what is embedded in it, and copies of it.
import { decode, encode, inflate, payload } from "./payload.js";

/** The bytes embedded in this copy of the page, or null in the plain index.html. @returns {Uint8Array | null} */
export function readHandout() {
  const element = document.querySelector("script[data-handout]");
  return element && decode(element.textContent);
}

/** The page exactly as it was built, with `bytes` added as its handout. @param {Uint8Array} bytes */
export async function pageWithHandout(bytes) {
  const [head, tail] = (await inflate(payload("shell")).text()).split("<!-- parts -->");
  const handout = ['<script data-handout type="application/octet-stream">', encode(bytes), "</script>\n"];
  const parts = [...document.querySelectorAll("body > :is(script, style)[data-part]")].map((part) => part.outerHTML);
  return new Blob([head, ...handout, parts.join("\n"), tail], { type: "text/html" });
}

/** The licences of everything that the page carries. */
export function licenceText() {
  return inflate(payload("licences")).text();
}
