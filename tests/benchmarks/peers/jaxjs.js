import { defaultDevice, init, jit, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { batches, causalMask, LEARNING_RATE, parameters } from "./workload.js";

export async function trainer(shape) {
  const { layers, width: D, heads: H, window: T, batch: B, vocabulary: V } = shape;
  await init("wasm");
  defaultDevice("wasm");
  let params = Object.fromEntries(
    Object.entries(parameters(shape)).map(([n, w]) => [n, np.array(w.data).reshape(w.shape)]),
  );
  let first = tree.map((w) => np.zerosLike(w.ref), params),
    second = tree.map((w) => np.zerosLike(w.ref), params),
    count = 0;
  const mask = np.array(causalMask(T)).reshape([T, T]),
    next = batches(shape),
    rows = { keepdims: true };

  const norm = (x, gain, bias) => {
    const centred = x.ref.sub(x.mean(-1, rows));
    return centred.ref
      .div(np.sqrt(np.square(centred).mean(-1, rows).add(1e-5)))
      .mul(gain)
      .add(bias);
  };
  const split = (x) => x.reshape([B, T, H, D / H]).transpose([0, 2, 1, 3]);
  // The embedding is a one-hot product because the gradient of np.take fails under jit in 0.1.25.
  const loss = (p, inputs, targets) => {
    let x = np
      .matmul(inputs, p.tok)
      .reshape([B, T, D])
      .add(p.pos)
      .reshape([B * T, D]);
    for (let l = 0; l < layers; l++) {
      const a = norm(x.ref, p[`gain1${l}`], p[`bias1${l}`]);
      const [q, k, v] = ["q", "k", "v"].map((n, i) => split(np.matmul(i < 2 ? a.ref : a, p[n + l])));
      const weights = nn.softmax(
        np
          .matmul(q, k.transpose([0, 1, 3, 2]))
          .mul((D / H) ** -0.5)
          .add(mask.ref),
        -1,
      );
      x = x.add(
        np.matmul(
          np
            .matmul(weights, v)
            .transpose([0, 2, 1, 3])
            .reshape([B * T, D]),
          p[`o${l}`],
        ),
      );
      const hidden = nn.relu(np.matmul(norm(x.ref, p[`gain2${l}`], p[`bias2${l}`]), p[`up${l}`]).add(p[`upBias${l}`]));
      x = x.add(np.matmul(hidden, p[`down${l}`])).add(p[`downBias${l}`]);
    }
    return nn
      .logSoftmax(np.matmul(norm(x, p.gain, p.bias), p.out), -1)
      .mul(targets)
      .sum()
      .div(-B * T);
  };
  const step = jit((p, m, v, x, y, fix1, fix2) => {
    const [value, grads] = valueAndGrad(loss)(tree.ref(p), nn.oneHot(x, V), nn.oneHot(y, V));
    const length = np.sqrt(
      Object.values(grads)
        .map((g) => np.square(g.ref).sum())
        .reduce((a, b) => a.add(b)),
    );
    const clip = np.minimum(np.reciprocal(length), 1),
      out = [value, {}, {}, {}];
    for (const n in p) {
      const g = grads[n].mul(clip.ref);
      out[2][n] = m[n].mul(0.9).add(g.ref.mul(0.1));
      out[3][n] = v[n].mul(0.999).add(np.square(g).mul(0.001));
      out[1][n] = p[n].sub(out[2][n].ref.mul(fix1.ref).div(np.sqrt(out[3][n].ref.mul(fix2.ref)).add(1e-8)));
    }
    tree.dispose([clip, fix1, fix2]);
    return out;
  });
  return () => {
    const { x, y } = next();
    let value;
    count++;
    [value, params, first, second] = step(
      params,
      first,
      second,
      np.array(x),
      np.array(y),
      np.array(LEARNING_RATE / (1 - 0.9 ** count)),
      np.array(1 / (1 - 0.999 ** count)),
    );
    return value.item();
  };
}
