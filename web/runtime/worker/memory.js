// WebAssembly would let Python take 4 GiB, which a laptop may not have, and never gives any of it back.

const PAGE_BYTES = 2 ** 16;
/** Twice `limits.MAX_WORKING_MEMORY`: room for the largest model's step beside the largest file. */
const MOST_BYTES = 2 ** 31;

/**
 * Report the first request for more memory than Python may have, or than the browser will give. That is done here,
 * beneath Python, because code can catch a MemoryError and keep the memory.
 * @param {() => void} onFull
 */
export function capMemory(onFull) {
  const { grow } = WebAssembly.Memory.prototype;
  /** @this {WebAssembly.Memory} @param {number} pages */
  WebAssembly.Memory.prototype.grow = function (pages) {
    try {
      if (this.buffer.byteLength + pages * PAGE_BYTES > MOST_BYTES) throw new RangeError("Python's memory is full.");
      return grow.call(this, pages);
    } catch (error) {
      onFull();
      throw error;
    }
  };
}
