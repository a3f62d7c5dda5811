// The work every peer does: the same pre-LN decoder, batches, clipping and Adam, in float32.
export const LEARNING_RATE = 1e-3;

let seed = 1;
function uniform() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

/** Initial parameters as name -> {shape, data}. */
export function parameters({ layers, width: D, ff, window: T, vocabulary: V }) {
  const shapes = { tok: [V, D], pos: [T, D], gain: [D], bias: [D], out: [D, V] };
  for (let l = 0; l < layers; l++) {
    const block = {
      gain1: [D],
      bias1: [D],
      q: [D, D],
      k: [D, D],
      v: [D, D],
      o: [D, D],
      gain2: [D],
      bias2: [D],
      up: [D, ff],
      upBias: [ff],
      down: [ff, D],
      downBias: [D],
    };
    for (const name in block) shapes[name + l] = block[name];
  }
  return Object.fromEntries(
    Object.entries(shapes).map(([name, shape]) => {
      const fill = shape.length === 2 ? () => 0.02 * normal() : () => +name.startsWith("gain");
      return [name, { shape, data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, fill) }];
    }),
  );
}

/** A function that draws random windows from a learnable text. */
export function batches({ batch: B, window: T, vocabulary: V }) {
  const text = Int32Array.from({ length: 300 }, () => uniform() * V);
  return () => {
    const x = new Int32Array(B * T),
      y = new Int32Array(B * T);
    for (let b = 0; b < B; b++) {
      const start = Math.floor(uniform() * 300);
      for (let t = 0; t < T; t++) {
        x[b * T + t] = text[(start + t) % 300];
        y[b * T + t] = text[(start + t + 1) % 300];
      }
    }
    return { x, y };
  };
}

export const causalMask = (T) => Float32Array.from({ length: T * T }, (_, i) => (i % T > Math.floor(i / T) ? -1e9 : 0));
