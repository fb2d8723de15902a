// A small convolutional network for the 8 × 8 digits, and its training. It runs in Node and in browsers.
import { scope, Tensor } from 'synor-tensor';
import { compile } from 'synor-tensor/compile';
import { adamW, cosineSchedule, valueAndGrad } from 'synor-tensor/grad';
import { conv2d, crossEntropy, linear, maxPool2d } from 'synor-tensor/nn';

const SIDE = 8;
const KNOWN_COUNT = 1200;
const BATCH = 40;

/** Splits the contents of `digits.json` as `npm start` does. The pixels stay from 0 to 16. */
export function splitDigits(payloads) {
  const images = Tensor.deserialize(payloads.images).to('fp32');
  const labels = Tensor.deserialize(payloads.labels).to('int32');
  const part = (range) => ({ images: images.slice(range), labels: labels.slice(range) });
  return { known: part({ stop: KNOWN_COUNT }), heldOut: part({ start: KNOWN_COUNT }) };
}

/** He's initialisation, which keeps the size of the values from one ReLU layer to the next. */
function layer(outputs, ...inputs) {
  const weight = Tensor.randn([outputs, ...inputs]);
  return {
    weight: weight.mul(Math.sqrt((2 * outputs) / weight.size)),
    bias: Tensor.zeros([outputs]),
  };
}

const initialParams = () => ({
  filters: [layer(16, 1, 3, 3), layer(32, 16, 3, 3)],
  hidden: layer(64, 32 * (SIDE / 2) ** 2),
  output: layer(10, 64),
});

/** The ten scores of each of `images`, which is [count, 8, 8]. */
export function logitsOf({ filters, hidden, output }, images) {
  let x = images.div(16).unsqueeze(1);
  for (const { weight, bias } of filters)
    x = conv2d(x, weight, bias, { padding: 1, activation: 'relu' });
  x = linear(maxPool2d(x, 2).flatten(1), hidden.weight, hidden.bias, { activation: 'relu' });
  return linear(x, output.weight, output.bias);
}

export const countCorrect = (params, { images, labels }) =>
  scope(() => logitsOf(params, images).argmax(1).eq(labels).sum().item());

/** Each image a little stretched, slanted and moved, at random, as another hand might write it. */
function distorted(images) {
  const noise = (reach) => Tensor.uniform([images.shape[0], 1, 1], -reach, reach);
  const grid = Tensor.arange(SIDE).sub((SIDE - 1) / 2);
  // For each new pixel, the bilinear weights of the old rows, or columns.
  function weights(along, across) {
    const source = along
      .mul(noise(0.12).add(1))
      .add(across.mul(noise(0.18)))
      .add(noise(0.5));
    return source.flatten(1).unsqueeze(2).sub(grid).abs().neg().add(1).maximum(0);
  }
  const [y, x] = [grid.unsqueeze(1), grid];
  return weights(y, x).matmul(images).mul(weights(x, y)).sum(2).reshape(images.shape);
}

const lossOf = (params, images, labels) =>
  crossEntropy(logitsOf(params, images), labels, { labelSmoothing: 0.1 });

/** Trains a new network, and yields `{ epoch, loss, params }` after each pass over the digits. */
export function* train({ images, labels }, epochs) {
  const batches = Math.floor(labels.size / BATCH);
  const learningRate = cosineSchedule(0.01, epochs * batches, { warmupSteps: batches / 2 });
  const optimizer = adamW({ learningRate, weightDecay: 0.05 });

  const step = compile((params, state, rows) => {
    const batch = [distorted(images.take(rows)), labels.take(rows)];
    const { value, grad } = valueAndGrad(lossOf)(params, ...batch);
    return { loss: value, ...optimizer.update(params, grad, state) };
  });

  let params = initialParams();
  let state = optimizer.init(params);
  for (let epoch = 1; epoch <= epochs; epoch++) {
    const order = Tensor.randperm(labels.size);
    let total = 0;
    for (let start = 0; start + BATCH <= labels.size; start += BATCH) {
      const next = step(params, state, order.slice({ start, stop: start + BATCH }));
      ({ params, state } = next);
      total += next.loss.item();
    }
    yield { epoch, loss: total / batches, params };
  }
}
