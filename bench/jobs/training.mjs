// Trains one network with one library, in a process of its own.
import { makeInputs, sizeOf } from '../harness/inputs.mjs';
import { meanTime } from '../harness/programs.mjs';
import { ADAM, CLASSES, NETWORKS } from '../networks.mjs';

const CHECKED_STEPS = 4;

async function prepareOurs({ logits }, data, style) {
  const { Tensor } = await import('synor-tensor');
  const { compile } = await import('synor-tensor/compile');
  const { adam, valueAndGrad } = await import('synor-tensor/grad');
  const nn = await import('synor-tensor/nn');
  const byHead = (x, heads) => x.reshape([...x.shape.slice(0, 2), heads, -1]).permute([0, 2, 1, 3]);
  const layers = {
    linear: (x, [weight, bias], activation) =>
      nn.linear(x, weight, bias, { activation: activation || undefined }),
    convReluPool: (x, [weight, bias]) =>
      nn.maxPool2d(nn.conv2d(x, weight, bias, { padding: 1, activation: 'relu' }), 2),
    layerNorm: (x, [weight, bias]) => nn.layerNorm(x, weight, bias),
    attention: (q, k, v, heads) =>
      nn
        .attention(byHead(q, heads), byHead(k, heads), byHead(v, heads))
        .permute([0, 2, 1, 3])
        .reshape(q.shape),
    flatten: (x) => x.flatten(1),
    add: (a, b) => a.add(b),
    mean: (x, axis) => x.mean(axis),
    keep: (x) => x,
  };
  const tensorOf = ({ values, shape }) => Tensor.from(values, { shape, copy: true });
  const loss = (params, { x, labels }) => nn.crossEntropy(logits(layers, params, x), labels);
  const batch = { x: tensorOf(data.x), labels: tensorOf(data.labels) };
  let params = data.layers.map((layer) => layer.map(tensorOf));
  if (style === 'forward') {
    const forward = compile(loss);
    return () => forward(params, batch).item();
  }
  const optimizer = adam({ learningRate: ADAM.learningRate });
  function train(own, state, given) {
    const { value, grad } = valueAndGrad(loss)(own, given);
    return { value, ...optimizer.update(own, grad, state) };
  }
  const run = style === 'compiled' ? compile(train) : train;
  let state = optimizer.init(params);
  return () => {
    const next = run(params, state, batch);
    ({ params, state } = next);
    return next.value.item();
  };
}

const LIBRARIES = {
  synor: async () => prepareOurs,
  tfjs: async () => (await import('../peers/tfjs-training.mjs')).prepare,
  'jax-js': async () => (await import('../peers/jax-training.mjs')).prepare,
};

function dataOf({ input, layers }) {
  const scaled = (shape) => {
    const bound = sizeOf(shape.slice(1)) ** -0.5;
    return { shape, dtype: 'fp32', range: [-bound, bound] };
  };
  const [x, labels, ...params] = makeInputs({
    inputs: [
      { shape: input, dtype: 'fp32' },
      { shape: [input[0]], dtype: 'int32', range: [0, CLASSES] },
      ...layers.flat().map(scaled),
    ],
  });
  return { x, labels, layers: layers.map((layer) => params.splice(0, layer.length)) };
}

let step;

/** Warms up, and gives the losses of the first steps, for the libraries to be compared by. */
export async function open({ name, library, style }, warmUpMs) {
  const network = NETWORKS.find((each) => each.name === name);
  step = await (await LIBRARIES[library]())(network, dataOf(network), style);
  const losses = [];
  while (losses.length < CHECKED_STEPS) losses.push(await step());
  await sample(warmUpMs);
  return losses;
}

export const sample = (durationMs) => meanTime(step, durationMs);
