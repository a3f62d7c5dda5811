import * as tf from "@tensorflow/tfjs";
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";
import { batches, causalMask, LEARNING_RATE, parameters } from "./workload.js";

export async function trainer(shape) {
  const { layers, width: D, heads: H, window: T, batch: B, vocabulary: V } = shape;
  const url = URL.createObjectURL(new Blob([simd], { type: "application/wasm" }));
  setWasmPaths(
    Object.fromEntries(["", "-simd", "-threaded-simd"].map((n) => [`tfjs-backend-wasm${n}.wasm`, url])),
    true,
  );
  tf.enableProdMode();
  await tf.setBackend("wasm");
  const p = Object.fromEntries(
    Object.entries(parameters(shape)).map(([n, w]) => [n, tf.variable(tf.tensor(w.data, w.shape))]),
  );
  const mask = tf.tensor(causalMask(T), [T, T]),
    adam = tf.train.adam(LEARNING_RATE, 0.9, 0.999, 1e-8),
    next = batches(shape);

  // The wasm back end reaches XNNPACK only for a plain 2-D product, so transposes are made explicit.
  const dense = tf.customGrad((x, w, save) => {
    save([x, w]);
    return { value: x.matMul(w), gradFunc: (dy, [x, w]) => [dy.matMul(w.transpose()), x.transpose().matMul(dy)] };
  });
  const embed = (inputs) =>
    tf.customGrad((w) => ({ value: inputs.matMul(w), gradFunc: (dy) => inputs.transpose().matMul(dy) }))(p.tok);
  const norm = (x, gain, bias) => {
    const centred = x.sub(x.mean(-1, true));
    return centred.mul(centred.square().mean(-1, true).add(1e-5).rsqrt()).mul(gain).add(bias);
  };
  const split = (x) => x.reshape([B, T, H, D / H]).transpose([0, 2, 1, 3]);
  const loss = (inputs, targets) => {
    let x = embed(inputs)
      .reshape([B, T, D])
      .add(p.pos)
      .reshape([B * T, D]);
    for (let l = 0; l < layers; l++) {
      const a = norm(x, p[`gain1${l}`], p[`bias1${l}`]);
      const [q, k, v] = ["q", "k", "v"].map((n) => split(dense(a, p[n + l])));
      const weights = q
        .matMul(k, false, true)
        .mul((D / H) ** -0.5)
        .add(mask)
        .softmax();
      x = x.add(
        dense(
          weights
            .matMul(v)
            .transpose([0, 2, 1, 3])
            .reshape([B * T, D]),
          p[`o${l}`],
        ),
      );
      const hidden = dense(norm(x, p[`gain2${l}`], p[`bias2${l}`]), p[`up${l}`])
        .add(p[`upBias${l}`])
        .relu();
      x = x.add(dense(hidden, p[`down${l}`])).add(p[`downBias${l}`]);
    }
    return dense(norm(x, p.gain, p.bias), p.out)
      .logSoftmax()
      .mul(targets)
      .sum()
      .div(-B * T);
  };
  const oneHot = (ids) => tf.oneHot(tf.tensor1d(ids, "int32"), V).toFloat();
  return () =>
    tf.tidy(() => {
      const { x, y } = next(),
        inputs = oneHot(x),
        targets = oneHot(y);
      const { value, grads } = tf.variableGrads(() => loss(inputs, targets));
      const length = tf
        .addN(Object.values(grads).map((g) => g.square().sum()))
        .sqrt()
        .dataSync()[0];
      for (const name in grads) grads[name] = grads[name].mul(Math.min(1, 1 / length));
      adam.applyGradients(grads);
      return value.dataSync()[0];
    });
}
