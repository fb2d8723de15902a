import { Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';

const classes = (shape, count, dtype = 'int64') => Tensor.uniform(shape, 0, count, dtype);
const weightsOf = (count) => Tensor.linspace(0.5, 2, count).keep();

function entropies(shape, isSoft) {
  const count = shape[+(shape.length > 1)];
  const targets = () => {
    if (isSoft) return Tensor.random(shape);
    const labels = classes(shape.toSpliced(+(shape.length > 1), 1), count);
    return labels.ndim ? labels.maskedFill(labels.eq(1), -100) : labels;
  };
  return [
    ['mean', 0, false],
    ['mean', 0.2, true],
    ['sum', 0, true],
    ['none', 0.1, false],
  ].map(([reduction, labelSmoothing, isWeighted]) => {
    const weight = isWeighted ? weightsOf(count) : undefined;
    return {
      name: `crossEntropy of [${shape}] with ${isSoft ? 'probabilities' : 'classes'}: ${[reduction, labelSmoothing, isWeighted]}`,
      inputs: () => ({ x: Tensor.randn(shape).mul(3), y: targets() }),
      ours: ({ x, y }) => nn.crossEntropy(x, y, { reduction, labelSmoothing, weight }),
      torch: `F.cross_entropy(x, y, ${isWeighted ? `torch.linspace(0.5, 2, ${count})` : 'None'}, reduction='${reduction}', label_smoothing=${labelSmoothing})`,
    };
  });
}

const ACTIVATIONS = [
  [(x) => nn.leakyRelu(x), 'F.leaky_relu(x)'],
  [(x) => nn.leakyRelu(x, -2), 'F.leaky_relu(x, -2)'],
  [(x) => nn.elu(x), 'F.elu(x)'],
  [(x) => nn.elu(x, { alpha: 0.3 }), 'F.elu(x, 0.3)'],
  [(x) => nn.softplus(x), 'F.softplus(x)'],
  [(x) => nn.softplus(x, 2, 3), 'F.softplus(x, 2, 3)'],
  [(x) => nn.softplus(x, -0.5), 'F.softplus(x, -0.5)'],
  [(x) => nn.hardSwish(x), 'F.hardswish(x)'],
];

const edges = () => Tensor.from([0, -3, 3, 100, -100]);

export default [
  ...[[7], [9, 10], [3, 1100], [2, 5, 3, 4]].flatMap((shape) =>
    [false, true].flatMap((isSoft) => entropies(shape, isSoft)),
  ),
  ...['mean', 'sum', 'none'].flatMap((reduction) => [
    {
      name: `crossEntropy of no rows: ${reduction}`,
      inputs: () => ({ x: Tensor.zeros([0, 3]), y: Tensor.zeros([0], 'int64') }),
      ours: ({ x, y }) => nn.crossEntropy(x, y, { reduction }),
      torch: `F.cross_entropy(x, y, reduction='${reduction}')`,
    },
    {
      name: `mseLoss: ${reduction}`,
      inputs: () => ({ x: Tensor.randn([4, 5]), y: Tensor.randn([5]) }),
      ours: ({ x, y }) => nn.mseLoss(x, y, { reduction }),
      torch: `F.mse_loss(x, y.expand(4, 5), reduction='${reduction}')`,
    },
    {
      name: `binaryCrossEntropyWithLogits: ${reduction}`,
      inputs: () => ({ x: Tensor.stack([Tensor.randn([5]), edges()]), y: Tensor.random([2, 5]) }),
      ours: ({ x, y }) =>
        nn.binaryCrossEntropyWithLogits(x, y, {
          reduction,
          weight: weightsOf(2).unsqueeze(1),
          posWeight: weightsOf(5),
        }),
      torch: `F.binary_cross_entropy_with_logits(x, y, torch.linspace(0.5, 2, 2)[:, None], reduction='${reduction}', pos_weight=torch.linspace(0.5, 2, 5))`,
    },
  ]),
  {
    name: 'crossEntropy of halves, with a class to ignore',
    inputs: () => ({ x: Tensor.randn([8, 3], 'fp16'), y: classes([8], 3, 'uint8') }),
    ours: ({ x, y }) => nn.crossEntropy(x, y, { ignoreIndex: 2 }),
    torch: 'F.cross_entropy(x, y.long(), ignore_index=2)',
    tolerance: 1e-3,
  },
  ...ACTIVATIONS.map(([activate, torch]) => ({
    name: torch,
    inputs: () => ({ x: Tensor.concat([Tensor.randn([700]).mul(3), edges()]).reshape([3, -1]) }),
    ours: ({ x }) => activate(x),
    torch,
    tolerance: 1e-6,
  })),
  {
    name: 'an activation with a parameter, after a product',
    inputs: () => ({ x: Tensor.randn([6, 5]), w: Tensor.randn([7, 5]) }),
    ours: ({ x, w }) => [nn.leakyRelu(nn.linear(x, w), 0.2), nn.elu(x.matmul(w.T), 2)],
    torch: 'F.leaky_relu(x @ w.T, 0.2), F.elu(x @ w.T, 2)',
  },
  {
    name: 'embedding, with repeated rows',
    inputs: () => ({ i: classes([3, 6], 5), w: Tensor.randn([5, 7]) }),
    ours: ({ i, w }) => nn.embedding(i, w),
    torch: 'F.embedding(i, w)',
  },
  {
    name: 'oneHot',
    inputs: () => ({ i: classes([3, 6], 5) }),
    ours: ({ i }) => nn.oneHot(i, 5),
    torch: 'F.one_hot(i, 5).double()',
    hasGradient: false,
  },
];
