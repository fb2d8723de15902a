// The norms of convolutional networks. The layers' kernels take no `fp64`, which is composed.
import { Tensor } from '../../../core.ts';
import * as nn from '../../../nn/index.ts';
import type { Operators } from '../../graph/graph.ts';
import { invalid, refuse, required } from '../../refuse.ts';
import { workingDtype } from '../precision.ts';
import { perChannel } from './convolution.ts';

const KEEP = { keepDims: true };

function momentsOf(x: Tensor, axes: readonly number[]) {
  const mean = x.mean(axes, KEEP);
  const centred = x.sub(mean);
  return { mean, centred, variance: centred.square().mean(axes, KEEP) };
}

function groupNorm(x: Tensor, groups: number, scale: Tensor, bias: Tensor, eps: number): Tensor {
  if (!x.size) return x;
  if (x.dtype !== 'fp64') return nn.groupNorm(x, groups, scale, bias, { eps });
  const { centred, variance } = momentsOf(x.reshape([x.shape[0], groups, -1]), [2]);
  const standard = centred.div(variance.add(eps).sqrt()).reshape(x.shape);
  return standard.mul(perChannel(scale, x)).add(perChannel(bias, x));
}

export const channelNorms: Operators = {
  BatchNormalization([x, ...vectors], attributes, { opset, wanted }) {
    const { epsilon = 1e-5, momentum = 0.9, spatial = 1, training_mode } = attributes;
    if (opset < 14 && wanted.includes(true, 1)) refuse('training before opset 14');
    const isUsual = spatial && x.ndim > 1;
    if (isUsual && !training_mode && [x, ...vectors].every(({ dtype }) => dtype !== 'fp64'))
      return nn.batchNorm(x, vectors[2], vectors[3], vectors[0], vectors[1], { eps: epsilon });
    const [scale, bias, mean, variance] = vectors.map((each) =>
      (isUsual ? perChannel(each, x) : each).to(workingDtype(x)),
    );
    const own = training_mode
      ? momentsOf(
          x.to(workingDtype(x)),
          [...x.shape.keys()].filter((axis) => axis !== 1),
        )
      : { mean, variance, centred: x.sub(mean) };
    const moved = (running: Tensor, batch: Tensor) =>
      running
        .to(workingDtype(running))
        .mul(momentum)
        .add(batch.flatten().mul(1 - momentum))
        .to(running.dtype);
    const y = own.centred.div(own.variance.add(epsilon).sqrt()).mul(scale).add(bias).to(x.dtype);
    return training_mode ? [y, moved(vectors[2], own.mean), moved(vectors[3], own.variance)] : y;
  },
  InstanceNormalization: ([x, scale, bias], { epsilon = 1e-5 }) =>
    groupNorm(x, x.shape[1], scale, bias, epsilon),
  GroupNormalization([x, ...vectors], { epsilon = 1e-5, num_groups }, { opset }) {
    const groups = required(num_groups, 'num_groups');
    const [scale, bias] = vectors.map((each) =>
      opset < 21
        ? each
            .unsqueeze(1)
            .expand([groups, x.shape[1] / groups])
            .flatten()
        : each,
    );
    return groupNorm(x, groups, scale, bias, epsilon);
  },
  MeanVarianceNormalization([x], { axes = [0, 2, 3], epsilon = 1e-9 }) {
    const { centred, variance } = momentsOf(x.to(workingDtype(x)), axes);
    return centred.div(variance.sqrt().add(epsilon)).to(x.dtype);
  },
  LpNormalization([x], { axis = -1, p = 2 }) {
    if (p !== 1 && p !== 2) invalid(`p must be 1 or 2, not ${p}`);
    const wide = x.to(workingDtype(x));
    const norms = p === 1 ? wide.abs().sum(axis, KEEP) : wide.norm(axis, KEEP);
    return wide.div(Tensor.where(norms.eq(0), 1, norms)).to(x.dtype);
  },
  LRN([x], { alpha = 1e-4, beta = 0.75, bias = 1, size: given }) {
    const size = required(given, 'size');
    const reach = [Math.floor((size - 1) / 2), Math.ceil((size - 1) / 2)];
    const squares = x
      .to(workingDtype(x))
      .square()
      .pad(x.shape.map((_, axis) => (axis === 1 ? reach : [0, 0])));
    return x
      .mul(
        squares
          .unfold(1, size)
          .sum(-1)
          .mul(alpha / size)
          .add(bias)
          .pow(-beta),
      )
      .to(x.dtype);
  },
};
