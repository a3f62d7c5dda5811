// The page carries its binary parts gzipped, in base64, inside inert script elements.

/** The base64 text of a part that build.py embedded. @param {string} name */
export function payload(name) {
  return /** @type {Element} */ (document.querySelector(`script[data-part="${name}"]`)).textContent;
}

/** @param {string} base64 */
export function decode(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** A payload's content, to be read as bytes or text. @param {string} base64 */
export function inflate(base64) {
  const compressed = new ReadableStream({
    start(controller) {
      controller.enqueue(decode(base64));
      controller.close();
    },
  });
  return new Response(compressed.pipeThrough(new DecompressionStream("gzip")));
}
