// The rules of the norms.
import type { Tensor } from '../../core.ts';
import { Norm } from '../../engine/abi.ts';
import { again } from '../again.ts';
import { productOf, widened } from '../axes.ts';
import { layerKernels } from '../kernels/layers.ts';
import type { Call, Form, Rules } from '../rule.ts';

type Gradients = Record<'x' | 'weight' | 'bias', Tensor>;

/** `weight` and `eps` are the places of those arguments. */
const backward = (norm: number, g: Tensor, call: Call, weight: number, eps: number, groups = 1) =>
  again<Gradients>(
    layerKernels.normBackward,
    norm,
    g,
    call.at(0),
    call.at(weight),
    groups,
    call.at(eps),
  );

const besideChannels = ({ shape }: Form) => [...shape.keys()].filter((axis) => axis !== 1);

/** A vector with an element for each channel, shaped to broadcast against `x`. */
const perChannel = (vector: Tensor, x: Form) =>
  vector.reshape(x.shape.slice(1).map((size, axis) => (axis ? 1 : size)));

/** Adds to the gradient of `x` what comes through the statistics that batch norm gives back. */
function withStatistics(byOutput: Tensor, call: Call): Tensor {
  const [byMean, byVariance] = [call.gradientOf('mean'), call.gradientOf('variance')];
  if (!byMean && !byVariance) return byOutput;
  const x = widened(call.at(0));
  const axes = besideChannels(x);
  const count = productOf(axes.map((axis) => x.shape[axis]));
  if (!count) return byOutput;
  const shareOf = (running: number) => (call.at(running) ? call.at<number>(5) : 1);
  const sum = byMean ? byOutput.add(perChannel(byMean.mul(shareOf(1) / count), x)) : byOutput;
  if (!byVariance) return sum;
  const slopes = perChannel(byVariance.mul((2 * shareOf(2)) / (count - 1)), x);
  return sum.add(x.sub(x.mean(axes, { keepDims: true })).mul(slopes));
}

export const norms: Rules = {
  layerNorm(g, call) {
    const { x, weight, bias } = backward(Norm.layer, g, call, 1, 3);
    return [x, weight, bias];
  },
  rmsNorm(g, call) {
    const { x, weight } = backward(Norm.rms, g, call, 1, 2);
    return [x, weight];
  },
  groupNorm(g, call) {
    const { x, weight, bias } = backward(Norm.group, g, call, 2, 4, call.at<number>(1));
    return [x, undefined, weight, bias];
  },
  batchNormTraining(g, call) {
    const { x, weight, bias } = backward(Norm.batch, g, call, 3, 6);
    const kept = g.size ? 1 - call.at<number>(5) : 1;
    return [
      () => withStatistics(x, call),
      () => call.gradientOf('mean')?.mul(kept),
      () => call.gradientOf('variance')?.mul(kept),
      weight,
      bias,
    ];
  },
  batchNorm(given, call) {
    const [g, axes] = [widened(given), besideChannels(given)];
    const scales = call.at(2).to('fp32').add(call.at<number>(5)).rsqrt();
    const factors = call.at<Tensor | undefined>(3)?.to('fp32').mul(scales) ?? scales;
    const centered = () =>
      call
        .at(0)
        .to('fp32')
        .sub(perChannel(call.at(1).to('fp32'), g));
    const byWeight = () => g.mul(centered()).sum(axes).mul(scales);
    return [
      () => g.mul(perChannel(factors, g)),
      () => g.sum(axes).mul(factors).neg(),
      () => byWeight().mul(factors).mul(scales).mul(-0.5),
      byWeight,
      () => g.sum(axes),
    ];
  },
  normBackward:
    'second derivatives do not pass through layerNorm, rmsNorm, groupNorm or batchNormTraining; write the norm with mean and var',
};
