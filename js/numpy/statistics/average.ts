// Weighted means.
import { fail, kind, show, Tensor } from '../../core.ts';
import type { Axes } from '../../types.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { isDouble } from '../dtypes/kinds.ts';
import { given, keepDims, option } from '../parameters.ts';
import { anyAxes } from '../reductions/options.ts';
import { resolveAxis } from '../shapes/axis.ts';
import { floatsBeside, resultDtype, unitOf, widest } from './precision.ts';
import { unless } from './unless.ts';

export interface AverageOptions {
  axis?: Axes | null;
  /** Of the shape of `a`, or of its sizes along `axis`. */
  weights?: ArrayInput | null;
  keepDims?: boolean;
}

export interface AverageAndWeights {
  average: Tensor;
  sumOfWeights: Tensor;
}

/** Gives weights that run along `axes` the rank of `a`. */
function aligned(weights: Tensor, a: Tensor, axes?: number[]): Tensor {
  if (`${weights.shape}` === `${a.shape}`) return weights;
  const along = axes?.map((axis) => resolveAxis('average', axis, a.ndim));
  if (!along || `${along.map((axis) => a.shape[axis])}` !== `${weights.shape}`)
    fail(
      'shape',
      'average',
      `weights of shape ${show(weights.shape)} must have the shape ${show(a.shape)} of a, or its sizes along a given axis`,
    );
  const order = along.map((_, i) => i).sort((i, j) => along[i] - along[j]);
  return weights
    .permute(order)
    .reshape(Array.from(a.shape, (size, axis) => (along.includes(axis) ? size : 1)));
}

function plain(a: Tensor, axes: number[] | undefined, keepDims: boolean): Tensor[] {
  const mean = a.mean(axes, { keepDims });
  return [mean, Tensor.scalar(a.size / mean.size, mean.dtype)];
}

function weighted(
  a: Tensor,
  weights: Tensor,
  axes: number[] | undefined,
  keepDims: boolean,
): Tensor[] {
  const dtype = resultDtype(a, weights);
  let shares = widest(aligned(weights, a, axes));
  const sums = shares.sum(axes, { keepDims });
  // Products of narrower floats fit in doubles, and those of doubles do once no weight is above 1.
  if (isDouble(dtype)) shares = shares.div(unitOf(shares.abs().sum(axes, { keepDims: true })));
  const total = isDouble(dtype) ? shares.sum(axes, { keepDims }) : sums;
  const divisor = unless(total.eq(0), 'the weights sum to zero, so there is no average', total);
  const mean = shares.mul(a).sum(axes, { keepDims }).div(divisor);
  return [converted(mean, dtype), converted(sums, dtype)];
}

/** The mean, with `weights` if given. With `returned`, gives `{ average, sumOfWeights }`. */
export function average(
  a: ArrayInput,
  options: AverageOptions & { returned: true },
): AverageAndWeights;
export function average(
  a: ArrayInput,
  axis: Axes | null,
  options: AverageOptions & { returned: true },
): AverageAndWeights;
export function average(
  a: ArrayInput,
  axis: Axes | null,
  weights: ArrayInput | null,
  returned: true | (AverageOptions & { returned: true }),
  options?: AverageOptions,
): AverageAndWeights;
export function average(
  a: ArrayInput,
  axis?: Axes | null | (AverageOptions & { returned?: false }),
  weights?: ArrayInput | null | (AverageOptions & { returned?: false }),
  returned?: false | (AverageOptions & { returned?: false }),
  options?: AverageOptions,
): Tensor;
export function average(): Tensor | AverageAndWeights {
  return numpy(
    'average',
    arguments,
    () => [
      given('a'),
      anyAxes(),
      kind.positionOrKey(given('weights')),
      option('returned'),
      keepDims(),
    ],
    (values, axis, weights, returned, keepDims) => {
      const [average, sums] =
        weights === undefined
          ? plain(toTensor(values), axis, keepDims)
          : weighted(...floatsBeside(values, weights), axis, keepDims);
      return returned ? { average, sumOfWeights: sums.expand(average.shape).clone() } : average;
    },
  );
}
