// Medians and quantiles, by selection.
import { apply, computes, fail, integers, kind, read, type Tensor } from '../../core.ts';
import { packReduceOptions, QuantileMethod } from '../../engine/abi.ts';
import type { Axes } from '../../types.ts';
import { type ArrayInput, toTensor } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { engine } from '../module.ts';
import { array, doubles, keepDims, out } from '../parameters.ts';
import { type AxisOptions, anyAxes, overAxes } from '../reductions/options.ts';

export interface QuantileOptions extends AxisOptions {
  /** `'linear'` by default. Those that pick an element keep an integer dtype. */
  method?:
    | 'linear'
    | 'lower'
    | 'higher'
    | 'nearest'
    | 'midpoint'
    | 'inverted_cdf'
    | 'averaged_inverted_cdf'
    | 'closest_observation'
    | 'interpolated_inverted_cdf'
    | 'hazen'
    | 'weibull'
    | 'median_unbiased'
    | 'normal_unbiased';
}

const selection = () =>
  lazyOp('quantile', () =>
    computes(
      [
        kind.tensor('a'),
        kind.tensor('q'),
        kind.optional(kind.axes('axis')),
        kind.integer('method'),
        kind.flag('keepDims'),
        kind.flag('skipsNaN'),
      ],
      (result, a, q, axes, method, keepDims, skipsNaN) => {
        const options = packReduceOptions({
          axes: axes ? integers(axes) : 0,
          axisCount: axes?.length ?? 0,
          ddof: 0,
          keepDims,
        });
        return engine().syn_quantile(
          read(a),
          read(q),
          method,
          +skipsNaN,
          integers(options),
          result,
        );
      },
    ),
  );

/** Quantiles from 0 to `top`, as shares of 1. The engine checks those that are in arrays. */
const shares = (top: number) =>
  kind.parameter('q', 'array', (op, name, value) => {
    if (typeof value === 'number' && !(value >= 0 && value <= top))
      fail('argument', op, `q must be from 0 to ${top}, not ${value}`);
    const q = doubles(name).read(op, name, value);
    return top === 1 ? q : converted(q, 'fp64').div(top);
  });

function methods() {
  const spelt = (name: string) => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  const codes = Object.entries(QuantileMethod).map(([name, code]) => [spelt(name), code]);
  return kind.key(kind.choice('method', Object.fromEntries(codes)), QuantileMethod.linear);
}

const medianOf = (name: string, args: IArguments): Tensor =>
  numpy(name, args, overAxes, (a, axis, _out, keepDims) =>
    apply<Tensor>(selection(), undefined, [
      a,
      toTensor(0.5, 'fp64'),
      axis,
      QuantileMethod.linear,
      keepDims,
      name.startsWith('nan'),
    ]),
  );

const quantilesOf = (name: string, args: IArguments, top: number): Tensor =>
  numpy(
    name,
    args,
    () => [array('a'), shares(top), anyAxes(), out(), methods(), keepDims()],
    (a, q, axis, _out, method, keepDims) =>
      apply<Tensor>(selection(), undefined, [a, q, axis, method, keepDims, name.startsWith('nan')]),
  );

/** The middle element, or the mean of the middle two. */
export function median(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function median(): Tensor {
  return medianOf('median', arguments);
}

/** The quantiles `q`, from 0 to 1. The axes of `q` come first in the result. */
export function quantile(
  a: ArrayInput,
  q: ArrayInput,
  axis?: Axes | null | QuantileOptions,
  options?: Tensor | QuantileOptions,
): Tensor;
export function quantile(): Tensor {
  return quantilesOf('quantile', arguments, 1);
}

/** The percentiles `q`, from 0 to 100. The axes of `q` come first in the result. */
export function percentile(
  a: ArrayInput,
  q: ArrayInput,
  axis?: Axes | null | QuantileOptions,
  options?: Tensor | QuantileOptions,
): Tensor;
export function percentile(): Tensor {
  return quantilesOf('percentile', arguments, 100);
}

/** The middle element, or the mean of the middle two. NaNs are left out. */
export function nanmedian(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function nanmedian(): Tensor {
  return medianOf('nanmedian', arguments);
}

/** The quantiles `q`, from 0 to 1. The axes of `q` come first in the result. NaNs are left out. */
export function nanquantile(
  a: ArrayInput,
  q: ArrayInput,
  axis?: Axes | null | QuantileOptions,
  options?: Tensor | QuantileOptions,
): Tensor;
export function nanquantile(): Tensor {
  return quantilesOf('nanquantile', arguments, 1);
}

/** The percentiles `q`, from 0 to 100. The axes of `q` come first in the result. NaNs are left out. */
export function nanpercentile(
  a: ArrayInput,
  q: ArrayInput,
  axis?: Axes | null | QuantileOptions,
  options?: Tensor | QuantileOptions,
): Tensor;
export function nanpercentile(): Tensor {
  return quantilesOf('nanpercentile', arguments, 100);
}
