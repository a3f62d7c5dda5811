// Hand-written forward and backward loops over typed arrays, with no library and no allocation per step.
import { batches, LEARNING_RATE, parameters } from "./workload.js";

function dense(y, x, w, N, I, O) {
  for (let n = 0; n < N; n++)
    for (let i = 0; i < I; i++) {
      const a = x[n * I + i];
      for (let o = 0; o < O; o++) y[n * O + o] += a * w[i * O + o];
    }
}
function denseBack(dy, x, dx, w, dw, N, I, O) {
  for (let n = 0; n < N; n++)
    for (let i = 0; i < I; i++) {
      const a = x[n * I + i];
      let sum = 0;
      for (let o = 0; o < O; o++) {
        const g = dy[n * O + o];
        sum += g * w[i * O + o];
        dw[i * O + o] += a * g;
      }
      dx[n * I + i] += sum;
    }
}
function softmax(a, from, count) {
  let top = -Infinity,
    sum = 0;
  for (let i = from; i < from + count; i++) if (a[i] > top) top = a[i];
  for (let i = from; i < from + count; i++) {
    a[i] = Math.exp(a[i] - top);
    sum += a[i];
  }
  for (let i = from; i < from + count; i++) a[i] /= sum;
}

export async function trainer(shape) {
  const { layers, width: D, heads: H, window: T, batch: B, vocabulary: V } = shape,
    N = B * T,
    d = D / H;
  const scratch = [],
    tape = [];
  const zeros = (n) => {
    const a = new Float32Array(n);
    scratch.push(a);
    return a;
  };
  const node = (n) => ({ data: zeros(n), grad: zeros(n) });
  const p = parameters(shape),
    all = Object.values(p),
    next = batches(shape);
  for (const w of all)
    Object.assign(w, {
      grad: zeros(w.data.length),
      m: new Float32Array(w.data.length),
      v: new Float32Array(w.data.length),
    });

  const linear = (x, w, bias, residual) => {
    const [I, O] = w.shape,
      y = node(N * O);
    tape.push([
      () => {
        if (residual) y.data.set(residual.data);
        if (bias) for (let n = 0; n < N; n++) for (let o = 0; o < O; o++) y.data[n * O + o] += bias.data[o];
        dense(y.data, x.data, w.data, N, I, O);
      },
      () => {
        if (residual) for (let i = 0; i < N * O; i++) residual.grad[i] += y.grad[i];
        if (bias) for (let n = 0; n < N; n++) for (let o = 0; o < O; o++) bias.grad[o] += y.grad[n * O + o];
        denseBack(y.grad, x.data, x.grad, w.data, w.grad, N, I, O);
      },
    ]);
    return y;
  };
  const norm = (x, gain, bias) => {
    const y = node(N * D),
      unit = zeros(N * D),
      scale = zeros(N);
    tape.push([
      () => {
        for (let n = 0, r = 0; n < N; n++, r += D) {
          let mean = 0,
            spread = 0;
          for (let i = 0; i < D; i++) mean += x.data[r + i];
          mean /= D;
          for (let i = 0; i < D; i++) spread += (x.data[r + i] - mean) * (x.data[r + i] - mean);
          scale[n] = 1 / Math.sqrt(spread / D + 1e-5);
          for (let i = 0; i < D; i++) {
            const value = (x.data[r + i] - mean) * scale[n];
            unit[r + i] = value;
            y.data[r + i] = value * gain.data[i] + bias.data[i];
          }
        }
      },
      () => {
        for (let n = 0, r = 0; n < N; n++, r += D) {
          let a = 0,
            b = 0;
          for (let i = 0; i < D; i++) {
            const g = y.grad[r + i];
            gain.grad[i] += g * unit[r + i];
            bias.grad[i] += g;
            a += g * gain.data[i];
            b += g * gain.data[i] * unit[r + i];
          }
          a /= D;
          b /= D;
          for (let i = 0; i < D; i++) x.grad[r + i] += scale[n] * (y.grad[r + i] * gain.data[i] - a - unit[r + i] * b);
        }
      },
    ]);
    return y;
  };
  const relu = (x) => {
    const y = node(x.data.length);
    tape.push([
      () => {
        for (let i = 0; i < y.data.length; i++) y.data[i] = Math.max(x.data[i], 0);
      },
      () => {
        for (let i = 0; i < y.data.length; i++) x.grad[i] = y.grad[i] * (x.data[i] > 0);
      },
    ]);
    return y;
  };
  const attend = (q, k, v) => {
    const y = node(N * D),
      w = zeros(N * H * T),
      dw = zeros(T),
      scale = d ** -0.5;
    const each = (visit) => () => {
      for (let n = 0; n < N; n++)
        for (let h = 0; h < H; h++) visit(n * D + h * d, (n - (n % T)) * D + h * d, (n * H + h) * T, (n % T) + 1);
    };
    tape.push([
      each((at, keys, row, seen) => {
        for (let s = 0; s < seen; s++) {
          let dot = 0;
          for (let i = 0; i < d; i++) dot += q.data[at + i] * k.data[keys + s * D + i];
          w[row + s] = dot * scale;
        }
        softmax(w, row, seen);
        for (let s = 0; s < seen; s++)
          for (let i = 0; i < d; i++) y.data[at + i] += w[row + s] * v.data[keys + s * D + i];
      }),
      each((at, keys, row, seen) => {
        let mean = 0;
        for (let s = 0; s < seen; s++) {
          let dot = 0;
          for (let i = 0; i < d; i++) {
            dot += y.grad[at + i] * v.data[keys + s * D + i];
            v.grad[keys + s * D + i] += w[row + s] * y.grad[at + i];
          }
          dw[s] = dot;
          mean += w[row + s] * dot;
        }
        for (let s = 0; s < seen; s++) {
          const g = w[row + s] * (dw[s] - mean) * scale;
          for (let i = 0; i < d; i++) {
            q.grad[at + i] += g * k.data[keys + s * D + i];
            k.grad[keys + s * D + i] += g * q.data[at + i];
          }
        }
      }),
    ]);
    return y;
  };

  const embedded = node(N * D);
  let x = embedded,
    count = 0;
  for (let l = 0; l < layers; l++) {
    const a = norm(x, p[`gain1${l}`], p[`bias1${l}`]);
    x = linear(attend(...["q", "k", "v"].map((n) => linear(a, p[n + l]))), p[`o${l}`], null, x);
    x = linear(
      relu(linear(norm(x, p[`gain2${l}`], p[`bias2${l}`]), p[`up${l}`], p[`upBias${l}`])),
      p[`down${l}`],
      p[`downBias${l}`],
      x,
    );
  }
  const logits = linear(norm(x, p.gain, p.bias), p.out);

  return () => {
    const { x, y } = next();
    let loss = 0,
      length = 0;
    for (const a of scratch) a.fill(0);
    for (let n = 0; n < N; n++)
      for (let i = 0; i < D; i++) embedded.data[n * D + i] = p.tok.data[x[n] * D + i] + p.pos.data[(n % T) * D + i];
    for (const [forward] of tape) forward();
    for (let n = 0; n < N; n++) {
      softmax(logits.data, n * V, V);
      loss -= Math.log(logits.data[n * V + y[n]]) / N;
      for (let i = 0; i < V; i++) logits.grad[n * V + i] = (logits.data[n * V + i] - (i === y[n])) / N;
    }
    for (let i = tape.length; i--; ) tape[i][1]();
    for (let n = 0; n < N; n++)
      for (let i = 0; i < D; i++) {
        p.tok.grad[x[n] * D + i] += embedded.grad[n * D + i];
        p.pos.grad[(n % T) * D + i] += embedded.grad[n * D + i];
      }
    for (const { grad } of all) for (let i = 0; i < grad.length; i++) length += grad[i] * grad[i];
    const clip = Math.min(1, length ** -0.5),
      fix1 = LEARNING_RATE / (1 - 0.9 ** ++count),
      fix2 = 1 / (1 - 0.999 ** count);
    for (const { data, grad, m, v } of all)
      for (let i = 0; i < data.length; i++) {
        const g = grad[i] * clip;
        m[i] = 0.9 * m[i] + 0.1 * g;
        v[i] = 0.999 * v[i] + 0.001 * g * g;
        data[i] -= (fix1 * m[i]) / (Math.sqrt(v[i] * fix2) + 1e-8);
      }
    return loss;
  };
}
