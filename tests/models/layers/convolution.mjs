import { Tensor } from 'synor-tensor';
import {
  avgPool2d,
  conv1d,
  conv2d,
  convTranspose1d,
  convTranspose2d,
  maxPool2d,
} from 'synor-tensor/nn';

const LAYERS = { avgPool2d, conv1d, conv2d, convTranspose1d, convTranspose2d, maxPool2d };

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const keywords = (options) =>
  Object.entries(options).map(([key, value]) => `${snakeCase(key)}=${JSON.stringify(value)}`);

function conv(op, x, weight, { activation, ...options } = {}) {
  const outputs = op.includes('Transpose') ? weight[1] * (options.groups ?? 1) : weight[0];
  const sums = `F.${snakeCase(op)}(x, w, b, ${keywords(options)})`;
  return {
    name: `${op} of [${x}] by [${weight}] ${keywords(options)} ${activation ?? ''}`,
    inputs: () => ({ x: Tensor.randn(x), w: Tensor.randn(weight), b: Tensor.randn([outputs]) }),
    ours: ({ x, w, b }) => LAYERS[op](x, w, b, { ...options, activation }),
    torch: activation ? `F.${activation}(${sums})` : sums,
  };
}

// Whole numbers, so that windows hold ties.
const pool = (op, shape, size, options = {}) => ({
  name: `${op} of [${shape}] by ${size} ${keywords(options)}`,
  inputs: () => ({ x: Tensor.randn(shape).round() }),
  ours: ({ x }) => LAYERS[op](x, size, options),
  torch: `F.${snakeCase(op)}(x, ${JSON.stringify(size)}, ${keywords(options)})`,
});

export default [
  conv('conv2d', [5, 1, 14, 14], [8, 1, 3, 3], { padding: 1, activation: 'relu' }),
  conv('conv2d', [2, 17, 12, 11], [24, 17, 3, 3], { padding: 1 }),
  conv('conv2d', [1, 3, 2, 2], [131, 3, 2, 1]),
  conv('conv2d', [2, 4, 9, 12], [6, 2, 3, 2], {
    stride: [2, 3],
    padding: [3, 1],
    dilation: [2, 1],
    groups: 2,
  }),
  conv('conv2d', [2, 3, 10, 9], [6, 1, 3, 3], {
    stride: 2,
    padding: 1,
    groups: 3,
    activation: 'silu',
  }),
  conv('conv2d', [2, 5, 8, 7], [4, 5, 1, 1], { stride: 2 }),
  conv('conv2d', [2, 5, 8, 7], [4, 5, 1, 1], { padding: 2 }),
  conv('conv2d', [0, 2, 4, 4], [3, 2, 3, 3]),
  conv('conv1d', [2, 4, 50], [6, 4, 7], { padding: 9, dilation: 3, activation: 'tanh' }),
  conv('conv1d', [1, 4, 61], [4, 1, 10], { stride: 5, groups: 4 }),
  conv('conv1d', [1, 300, 1100], [2, 300, 3], { padding: 1 }),
  conv('convTranspose1d', [2, 6, 20], [6, 5, 16], { stride: 8, padding: 4, activation: 'gelu' }),
  conv('convTranspose1d', [1, 4, 9], [4, 1, 5], {
    stride: 4,
    dilation: 6,
    outputPadding: 5,
    groups: 4,
  }),
  conv('convTranspose1d', [1, 2, 1], [2, 3, 2], { stride: 5, outputPadding: 3, padding: 2 }),
  conv('convTranspose2d', [2, 4, 5, 6], [4, 3, 4, 3], {
    stride: 2,
    padding: 1,
    outputPadding: [0, 1],
    groups: 2,
  }),
  conv('convTranspose2d', [1, 3, 4, 3], [3, 2, 2, 3], {
    stride: [3, 1],
    dilation: 2,
    outputPadding: 1,
  }),
  ...['maxPool2d', 'avgPool2d'].flatMap((op) => [
    pool(op, [2, 3, 8, 14], 2),
    pool(op, [1, 5, 7, 11], 2),
    pool(op, [2, 3, 9, 8], 3, { stride: 2, padding: 1 }),
    pool(op, [1, 2, 6, 7], [3, 2], { stride: [1, 3] }),
    pool(op, [2, 1, 7, 7], 7),
    pool(op, [0, 2, 4, 4], 2),
  ]),
];
