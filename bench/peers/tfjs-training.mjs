// A step of Adam in TensorFlow.js on wasm. Only the whole package registers the gradients.
import tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { ADAM, CLASSES } from '../networks.mjs';

const { learningRate, beta1, beta2, eps } = ADAM;

// Its own gradient uses the transpose flags, which leave XNNPACK for a plain loop.
const product = tf.customGrad((a, b, save) => {
  save([a, b]);
  return {
    value: tf.matMul(a, b),
    gradFunc: (g, [left, right]) => [g.matMul(right.transpose()), left.transpose().matMul(g)],
  };
});

const ACTIVATIONS = {
  relu: tf.relu,
  gelu: (x) => x.mul(0.5).mul(x.mul(Math.SQRT1_2).erf().add(1)),
};

const layersWith = (matMul) => ({
  linear(x, [weight, bias], activation) {
    const y = matMul(x.reshape([-1, x.shape.at(-1)]), weight).add(bias);
    return (activation ? ACTIVATIONS[activation](y) : y).reshape([...x.shape.slice(0, -1), -1]);
  },
  convReluPool: (x, [filter, bias]) =>
    tf.fused
      .conv2d({ x, filter, bias, strides: 1, pad: 'same', activation: 'relu' })
      .maxPool(2, 2, 'valid'),
  layerNorm(x, [weight, bias]) {
    const { mean, variance } = tf.moments(x, -1, true);
    return x.sub(mean).mul(variance.add(1e-5).rsqrt()).mul(weight).add(bias);
  },
  // Only a product of two matrices reaches XNNPACK, so the heads go one by one.
  attention(q, k, v, heads) {
    const [texts, tokens, width] = q.shape;
    const [queries, keys, values] = [q.mul((width / heads) ** -0.5), k, v].map((x) =>
      x
        .reshape([texts, tokens, heads, -1])
        .transpose([0, 2, 1, 3])
        .reshape([texts * heads, tokens, -1])
        .unstack(),
    );
    const mixed = values.map((each, i) =>
      matMul(matMul(queries[i], keys[i].transpose()).softmax(), each),
    );
    return tf
      .stack(mixed)
      .reshape([texts, heads, tokens, -1])
      .transpose([0, 2, 1, 3])
      .reshape(q.shape);
  },
  flatten: (x) => x.transpose([0, 3, 1, 2]).reshape([x.shape[0], -1]),
  add: (a, b) => a.add(b),
  mean: (x, axis) => x.mean(axis),
  keep: (x) => x,
});

// It has channels last, and weights as [in, out].
const WEIGHT_ORDERS = { 2: [1, 0], 4: [2, 3, 1, 0] };

/** Gives a function that takes a step and returns its loss. */
export async function prepare({ logits }, data, style) {
  tf.enableProdMode();
  tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  await tf.setBackend('wasm');
  const layers = layersWith(style === 'copy first' ? product : tf.matMul);
  const params = data.layers.map((layer) =>
    layer.map(({ values, shape }) =>
      tf.variable(tf.tensor(values, shape).transpose(WEIGHT_ORDERS[shape.length])),
    ),
  );
  const given = tf.tensor(data.x.values, data.x.shape);
  const x = given.rank === 4 ? given.transpose([0, 2, 3, 1]) : given;
  const labels = tf.oneHot(tf.tensor1d(data.labels.values, 'int32'), CLASSES);
  const optimizer = tf.train.adam(learningRate, beta1, beta2, eps);
  const loss = () => tf.losses.softmaxCrossEntropy(labels, logits(layers, params, x));
  return () => tf.tidy(() => optimizer.minimize(loss, true).dataSync()[0]);
}
