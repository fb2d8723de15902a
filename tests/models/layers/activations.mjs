import { Tensor } from 'synor-tensor';
import { gelu, relu, sigmoid, silu } from 'synor-tensor/nn';

const ACTIVATIONS = [
  [relu, 'F.relu(x)'],
  [sigmoid, 'torch.sigmoid(x)'],
  [silu, 'F.silu(x)'],
  [gelu, 'F.gelu(x)'],
  [(x) => gelu(x, { approximate: true }), 'F.gelu(x, approximate="tanh")'],
];

const activations = ACTIVATIONS.flatMap(([activate, torch]) =>
  [
    [7, 33],
    [0, 3],
  ].map((shape) => ({
    name: `${torch} on [${shape}]`,
    inputs: () => ({ x: Tensor.normal(shape, 0, 3) }),
    ours: ({ x }) => activate(x),
    torch,
    tolerance: 2e-6,
  })),
);

const KINKS = [
  [({ a, b }) => a.maximum(b), 'torch.maximum(a, b)'],
  [({ a, b }) => a.minimum(b), 'torch.minimum(a, b)'],
  [({ a, b }) => a.clamp(b, b.add(1)), 'torch.clamp(a, b, b + 1)'],
  [({ a, b }) => a.abs().pow(b.add(1)), 'a.abs() ** (b + 1)'],
  [({ a, b }) => relu(a.sub(b)), 'F.relu(a - b)'],
];

const kinks = KINKS.map(([ours, torch]) => ({
  name: `${torch} at ties and zeros`,
  inputs: () => ({ a: Tensor.from([[-1], [0], [1], [2]]), b: Tensor.from([-1, 0, 1]) }),
  ours,
  torch,
}));

export default [...activations, ...kinks];
