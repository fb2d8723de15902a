// The norms of transformers.
import type { Tensor } from '../../../core.ts';
import { layerNorm, rmsNorm } from '../../../nn/index.ts';
import { dtypeOf } from '../../dtypes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { axisIn } from '../../values.ts';
import { workingDtype } from '../precision.ts';

const KEEP = { keepDims: true };

type Optional = Tensor | undefined;

/** The mean, the reciprocal of the deviation, and `x` scaled by them. */
function statisticsOf(x: Tensor, axes: readonly number[], eps: number, isCentred: boolean) {
  const wide = x.to(workingDtype(x));
  const mean = isCentred ? wide.mean(axes, KEEP) : undefined;
  const centred = mean ? wide.sub(mean) : wide;
  const factor = centred.square().mean(axes, KEEP).add(eps).rsqrt();
  return { mean, factor, scaled: centred.mul(factor).to(x.dtype) };
}

/** A layer norm over any axes, or an RMS norm if not `isCentred`. `scale` and `bias` broadcast. */
export function normalised(
  [x, scale, bias]: Tensor[],
  axes: readonly number[],
  eps: number,
  isCentred: boolean,
): Tensor {
  const affine = (y: Tensor, times: Optional, plus: Optional) => {
    const scaled = times ? y.to(times.dtype).mul(times) : y;
    return plus ? scaled.add(plus) : scaled;
  };
  const isLast = axes.length === 1 && axisIn(axes[0], x.ndim) === x.ndim - 1;
  if (!isLast || x.dtype === 'fp64' || !x.size)
    return affine(statisticsOf(x, axes, eps, isCentred).scaled, scale, bias);
  const fits = (row: Optional) =>
    !row || (row.ndim === 1 && row.size === x.shape.at(-1) && row.dtype === x.dtype);
  if (!fits(scale) || !fits(bias))
    return affine(normalised([x], axes, eps, isCentred), scale, bias);
  if (isCentred) return layerNorm(x, scale, bias, { eps });
  return affine(rmsNorm(x, scale, { eps }), undefined, bias);
}

const axesFrom = (axis: number, { ndim, shape }: Tensor) =>
  [...shape.keys()].slice(axisIn(axis, ndim));

const rootMeanSquare: Operator = (inputs, { axis = -1, epsilon = 1e-5 }) =>
  normalised(inputs, axesFrom(axis, inputs[0]), epsilon, false);

/** Adds a residual and a bias first, and gives that sum as its fourth output. */
function skipping([x, skip, scale, shift, bias]: Optional[], eps: number, isCentred: boolean) {
  const sum = [skip, bias].reduce<Tensor>((y, term) => (term ? y.add(term) : y), x as Tensor);
  const y = normalised([sum, scale, shift] as Tensor[], [-1], eps, isCentred);
  return [y, undefined, undefined, sum];
}

export const norms: Operators = {
  LayerNormalization(inputs, { axis = -1, epsilon = 1e-5, stash_type = 1 }, { wanted }) {
    const axes = axesFrom(axis, inputs[0]);
    const y = normalised(inputs, axes, epsilon, true);
    if (!wanted[1] && !wanted[2]) return y;
    const { mean, factor } = statisticsOf(inputs[0], axes, epsilon, true);
    return [y, ...[mean, factor].map((each) => each?.to(dtypeOf(stash_type)))];
  },
  RMSNormalization: rootMeanSquare,
  // onnxruntime's optimiser writes this one into the default domain.
  SimplifiedLayerNormalization: rootMeanSquare,
  'com.microsoft.SkipLayerNormalization': (inputs, { epsilon = 1e-12 }) =>
    skipping(inputs, epsilon, true),
  'com.microsoft.SkipSimplifiedLayerNormalization': ([x, skip, scale, bias], { epsilon = 1e-12 }) =>
    skipping([x, skip, scale, undefined, bias], epsilon, false),
};
