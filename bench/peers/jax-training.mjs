// A step of Adam under jax-js's `jit`. A call consumes its operands, hence each `ref`.
import * as jax from '@jax-js/jax';
import { ADAM, CLASSES } from '../networks.mjs';

const { numpy: np, lax, nn, tree } = jax;
const { learningRate, beta1, beta2, eps } = ADAM;

const ACTIVATIONS = { relu: nn.relu, gelu: (x) => nn.gelu(x, { approximate: false }) };

const LAYERS = {
  linear(x, [weight, bias], activation) {
    const shape = [...x.shape.slice(0, -1), bias.size];
    const y = np.matmul(x.reshape([-1, x.shape.at(-1)]), weight).add(bias);
    return (activation ? ACTIVATIONS[activation](y) : y).reshape(shape);
  },
  convReluPool(x, [weight, bias]) {
    const y = nn.relu(lax.conv(x, weight, [1, 1], 'SAME').add(bias.reshape([-1, 1, 1])));
    return lax.reduceWindow(y, np.max, [2, 2], [2, 2]);
  },
  layerNorm: (x, [weight, bias]) => nn.standardize(x, -1, { epsilon: 1e-5 }).mul(weight).add(bias),
  attention(q, k, v, heads) {
    const { shape } = q;
    const byHead = (x) => x.reshape([...shape.slice(0, 2), heads, -1]);
    return nn.dotProductAttention(byHead(q), byHead(k), byHead(v)).reshape(shape);
  },
  flatten: (x) => x.reshape([x.shape[0], -1]),
  add: (a, b) => a.add(b),
  mean: (x, axis) => x.mean(axis),
  keep: (x) => x.ref,
};

/** Gives a function that takes a step and resolves to its loss. */
export async function prepare({ logits }, data) {
  await jax.init('wasm');
  jax.defaultDevice('wasm');
  // Its products are fastest with the weights as [in, out].
  function arrayOf({ values, shape }) {
    const array = np.array(values, { shape });
    return shape.length === 2
      ? np.array(array.transpose().dataSync(), { shape: shape.toReversed() })
      : array;
  }
  const [x, labels] = [data.x, data.labels].map(({ values, shape }) => np.array(values, { shape }));
  const loss = (params, input, classes) =>
    nn
      .logSoftmax(logits(LAYERS, params, input), -1)
      .mul(nn.oneHot(classes, CLASSES))
      .sum(-1)
      .mean()
      .neg();
  const train = jax.jit(([params, means, squares, count], input, classes) => {
    const [value, grads] = jax.valueAndGrad(loss)(tree.ref(params), input, classes);
    const t = count.add(1);
    const [first, second] = [beta1, beta2].map((beta) => np.subtract(1, np.power(beta, t.ref)));
    const m = tree.map((old, g) => old.mul(beta1).add(g.mul(1 - beta1)), means, tree.ref(grads));
    const v = tree.map((old, g) => old.mul(beta2).add(np.square(g).mul(1 - beta2)), squares, grads);
    const moved = (p, mean, square) =>
      p.sub(
        mean.ref
          .div(first.ref)
          .mul(learningRate)
          .div(np.sqrt(square.ref.div(second.ref)).add(eps)),
      );
    return [value, [tree.map(moved, params, m, v), m, v, t]];
  });
  const params = data.layers.map((layer) => layer.map(arrayOf));
  const zeros = () => tree.map((p) => np.zeros(p.shape), params);
  let state = [params, zeros(), zeros(), np.array(0)];
  return async () => {
    const [value, next] = train(state, x.ref, labels.ref);
    state = await jax.blockUntilReady(next);
    return value.item();
  };
}
