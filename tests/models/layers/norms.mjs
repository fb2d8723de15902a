import { Tensor } from 'synor-tensor';
import * as nn from 'synor-tensor/nn';

const affine = (shape, channels, center = 0) => ({
  x: Tensor.randn(shape).add(center),
  w: Tensor.randn([channels]),
  b: Tensor.randn([channels]),
});

const running = (shape) => ({
  mean: Tensor.randn([shape[1]]),
  variance: Tensor.uniform([shape[1]], 0.5, 2),
});

const rowNorms = (shape, center) => ({
  name: `layerNorm and rmsNorm of [${shape}] around ${center}`,
  inputs: () => affine(shape, shape.at(-1), center),
  ours: ({ x, w, b }) => [nn.layerNorm(x, w, b), nn.rmsNorm(x, w, { eps: 0.1 }), nn.layerNorm(x)],
  torch: `last = x.shape[-1:]
F.layer_norm(x, last, w, b), F.rms_norm(x, last, w, 0.1), F.layer_norm(x, last)`,
});

const groupNorm = (shape, groups, center = 0) => ({
  name: `groupNorm of [${shape}] in ${groups} around ${center}`,
  inputs: () => affine(shape, shape[1], center),
  ours: ({ x, w, b }) => [nn.groupNorm(x, groups, w, b), nn.groupNorm(x, groups, { eps: 0.1 })],
  torch: `F.group_norm(x, ${groups}, w, b), F.group_norm(x, ${groups}, eps=0.1)`,
});

const training = (shape) => ({
  name: `batchNormTraining of [${shape}]`,
  inputs: () => ({ ...affine(shape, shape[1], 3), ...running(shape) }),
  ours: ({ x, mean, variance, w, b }) => [
    ...Object.values(nn.batchNormTraining(x, mean, variance, w, b, { momentum: 0.25 })),
    ...Object.values(nn.batchNormTraining(x, { eps: 0.1 })),
  ],
  torch: `axes = [0, *range(2, x.ndim)]
moved = mean.lerp(x.mean(axes), 0.25), variance.lerp(x.var(axes), 0.25)
plain = F.batch_norm(x, None, None, training=True, eps=0.1)
[F.batch_norm(x, None, None, w, b, True), *moved, plain, x.mean(axes), x.var(axes)]`,
});

const inference = (shape) => ({
  name: `batchNorm of [${shape}]`,
  inputs: () => ({ ...affine(shape, shape[1]), ...running(shape) }),
  ours: ({ x, mean, variance, w, b }) => [
    nn.batchNorm(x, mean, variance, w, b),
    nn.batchNorm(x, mean, variance),
  ],
  torch: `z = (x.movedim(1, -1) - mean) / (variance + 1e-5).sqrt()
(z * w + b).movedim(-1, 1), z.movedim(-1, 1)`,
});

export default [
  rowNorms([5], 0),
  rowNorms([2, 35, 19], 1000),
  rowNorms([2, 1100], 0),
  rowNorms([0, 4], 0),
  groupNorm([2, 6, 5, 7], 3, 1000),
  groupNorm([1, 2, 1100], 2),
  groupNorm([35, 6, 3], 2),
  groupNorm([3, 8], 1),
  groupNorm([0, 4, 3], 2),
  ...[
    [9, 5],
    [3, 2, 2, 3],
    [3, 4, 5, 7],
    [1, 2, 1100],
  ].map(training),
  {
    name: 'the running statistics that PyTorch writes in place',
    inputs: () => ({ x: Tensor.randn([4, 3, 20]), ...running([4, 3]) }),
    ours: ({ x, mean, variance }) => Object.values(nn.batchNormTraining(x, mean, variance)),
    torch: `kept = mean.detach(), variance.detach()
[F.batch_norm(x, *kept, training=True), *kept]`,
    hasGradient: false,
  },
  ...[
    [4, 3],
    [2, 3, 4, 5],
    [0, 3, 2],
  ].map(inference),
  {
    ...groupNorm([2, 4, 20], 2),
    name: 'groupNorm of halves',
    inputs: () => ({ ...affine([2, 4, 20], 4), x: Tensor.randn([2, 4, 20]).to('fp16') }),
    tolerance: 2e-3,
  },
];
