// Reductions that pass over NaNs.
import { apply, computes, integers, kind, read, Tensor } from '../../core.ts';
import { packReduceOptions, ReduceOp } from '../../engine/abi.ts';
import type { DTypeLike } from '../../engine/dtypes.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { lazyOp, numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { isComplex, isInexact } from '../dtypes/kinds.ts';
import { imag, real } from '../elementwise/complex.ts';
import { engine } from '../module.ts';
import {
  type AxisOptions,
  ddofOf,
  inFractions,
  type OneAxisOptions,
  ofSpread,
  ofTotal,
  overAxes,
  overOneAxis,
  type SpreadOptions,
  type TotalOptions,
} from '../reductions/options.ts';
import { widest } from './precision.ts';
import { unless } from './unless.ts';

type Reduction = 'sum' | 'mean' | 'min' | 'max' | 'var' | 'std';

const nanReduce = (name: Reduction) =>
  lazyOp(`nan${name}`, () =>
    computes(
      [
        kind.tensor('a'),
        kind.optional(kind.axes('axis')),
        kind.flag('keepDims'),
        kind.integer('ddof'),
      ],
      (result, a, axes, keepDims, ddof) => {
        const options = packReduceOptions({
          axes: axes ? integers(axes) : 0,
          axisCount: axes?.length ?? 0,
          ddof,
          keepDims,
        });
        return engine().syn_nan_reduce(ReduceOp[name], read(a), integers(options), result);
      },
    ),
  );

const reduce = (
  name: Reduction,
  a: Tensor,
  axis: Axes | undefined,
  keepDims: boolean,
  ddof = 0,
): Tensor => apply(nanReduce(name), undefined, [a, axis, keepDims, ddof]);

const withZeros = (a: Tensor): Tensor => Tensor.where(a.isNaN(), 0, a);

function meanOf(a: Tensor, axis: Axes | undefined, keepDims: boolean): Tensor {
  if (!isComplex(a.dtype)) return reduce('mean', a, axis, keepDims);
  const counts = a.isNaN().logicalNot().sum(axis, { keepDims });
  return converted(widest(withZeros(a)).sum(axis, { keepDims }).div(counts), a.dtype);
}

function spreadOf(
  name: 'var' | 'std',
  a: Tensor,
  axis: Axes | undefined,
  keepDims: boolean,
  ddof: number,
): Tensor {
  if (!isComplex(a.dtype)) return reduce(name, a, axis, keepDims, ddof);
  const isMissing = a.isNaN();
  const [x, y] = [real(a), imag(a)].map((part) =>
    reduce('var', Tensor.where(isMissing, NaN, part).to('fp64'), axis, keepDims, ddof),
  );
  return converted(name === 'var' ? x.add(y) : x.add(y).sqrt(), real(a).dtype);
}

function placeOf(
  name: 'min' | 'max',
  a: Tensor,
  axis: number | undefined,
  keepDims: boolean,
): Tensor {
  const best = reduce(name, a, axis, true);
  const advice =
    'a slice holds only NaN, so it has no index; leave it out, or fill it with nanToNum';
  return unless(best.isNaN(), advice, a.eq(best).argmax(axis, { keepDims }));
}

/** The sum, with NaN as zero. */
export function nansum(
  a: ArrayInput,
  axis?: Axes | null | TotalOptions,
  dtype?: DTypeLike | null | TotalOptions,
  options?: Tensor | TotalOptions,
): Tensor;
export function nansum(): Tensor {
  return numpy('nansum', arguments, ofTotal, (a, axis, dtype, _out, keepDims) => {
    // The kernels are for real floats, and a conversion to bool would make NaN true.
    const isFilled = isComplex(dtype ?? a.dtype) || (dtype && !isInexact(dtype));
    const total = isFilled
      ? converted(withZeros(a), dtype).sum(axis, { keepDims })
      : reduce('sum', converted(a, dtype), axis, keepDims);
    return converted(total, dtype);
  });
}

/** The mean of the elements that are not NaN, or NaN if there are none. */
export function nanmean(
  a: ArrayInput,
  axis?: Axes | null | TotalOptions,
  dtype?: DTypeLike | null | TotalOptions,
  options?: Tensor | TotalOptions,
): Tensor;
export function nanmean(): Tensor {
  return numpy('nanmean', arguments, ofTotal, (a, axis, dtype, _out, keepDims) =>
    meanOf(inFractions('nanmean', a, dtype), axis, keepDims),
  );
}

/** The variance of the elements that are not NaN, or NaN if there are no more than `ddof`. */
export function nanvar(
  a: ArrayInput,
  axis?: Axes | null | SpreadOptions,
  dtype?: DTypeLike | null | SpreadOptions,
  options?: Tensor | SpreadOptions,
): Tensor;
export function nanvar(): Tensor {
  return numpy('nanvar', arguments, ofSpread, (a, axis, dtype, _out, keepDims, ddof, correction) =>
    spreadOf(
      'var',
      inFractions('nanvar', a, dtype),
      axis,
      keepDims,
      ddofOf('nanvar', ddof, correction),
    ),
  );
}

/** The standard deviation of the elements that are not NaN, or NaN if there are no more than `ddof`. */
export function nanstd(
  a: ArrayInput,
  axis?: Axes | null | SpreadOptions,
  dtype?: DTypeLike | null | SpreadOptions,
  options?: Tensor | SpreadOptions,
): Tensor;
export function nanstd(): Tensor {
  return numpy('nanstd', arguments, ofSpread, (a, axis, dtype, _out, keepDims, ddof, correction) =>
    spreadOf(
      'std',
      inFractions('nanstd', a, dtype),
      axis,
      keepDims,
      ddofOf('nanstd', ddof, correction),
    ),
  );
}

/** The least element that is not NaN, or NaN if there is none. */
export function nanmin(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function nanmin(): Tensor {
  return numpy('nanmin', arguments, overAxes, (a, axis, _out, keepDims) =>
    reduce('min', a, axis, keepDims),
  );
}

/** The index of the first least element that is not NaN. It is an error if there is none. */
export function nanargmin(
  a: ArrayInput,
  axis?: number | null | OneAxisOptions,
  options?: Tensor | OneAxisOptions,
): Tensor;
export function nanargmin(): Tensor {
  return numpy('nanargmin', arguments, overOneAxis, (a, axis, _out, keepDims) =>
    placeOf('min', a, axis, keepDims),
  );
}

/** The largest element that is not NaN, or NaN if there is none. */
export function nanmax(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function nanmax(): Tensor {
  return numpy('nanmax', arguments, overAxes, (a, axis, _out, keepDims) =>
    reduce('max', a, axis, keepDims),
  );
}

/** The index of the first largest element that is not NaN. It is an error if there is none. */
export function nanargmax(
  a: ArrayInput,
  axis?: number | null | OneAxisOptions,
  options?: Tensor | OneAxisOptions,
): Tensor;
export function nanargmax(): Tensor {
  return numpy('nanargmax', arguments, overOneAxis, (a, axis, _out, keepDims) =>
    placeOf('max', a, axis, keepDims),
  );
}
