// Sums, products, means and spreads, with NumPy's parameters.
import type { Tensor } from '../../core.ts';
import type { DTypeLike } from '../../engine/dtypes.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import {
  ddofOf,
  inFractions,
  ofSpread,
  ofTotal,
  type SpreadOptions,
  type TotalOptions,
} from './options.ts';

export function spreadOf(
  op: 'var' | 'std',
  a: Tensor,
  axis: number[] | undefined,
  keepDims: boolean,
  ddof: number,
): Tensor {
  if (ddof === (ddof | 0)) return a[op](axis, { keepDims, ddof });
  const spread = a[op](axis, { keepDims });
  const count = a.size / spread.size;
  const factor = count / Math.max(count - ddof, 0);
  return spread
    .to('fp64')
    .mul(op === 'var' ? factor : Math.sqrt(factor))
    .to(spread.dtype);
}

/** The sum of all elements, or along some axes. */
export function sum(
  a: ArrayInput,
  axis?: Axes | null | TotalOptions,
  dtype?: DTypeLike | null | TotalOptions,
  options?: Tensor | TotalOptions,
): Tensor;
export function sum(): Tensor {
  return numpy('sum', arguments, ofTotal, (a, axis, dtype, _out, keepDims) =>
    converted(converted(a, dtype).sum(axis, { keepDims }), dtype),
  );
}

/** The product of all elements, or along some axes. */
export function prod(
  a: ArrayInput,
  axis?: Axes | null | TotalOptions,
  dtype?: DTypeLike | null | TotalOptions,
  options?: Tensor | TotalOptions,
): Tensor;
export function prod(): Tensor {
  return numpy('prod', arguments, ofTotal, (a, axis, dtype, _out, keepDims) =>
    converted(converted(a, dtype).prod(axis, { keepDims }), dtype),
  );
}

/** The mean of all elements, or along some axes. */
export function mean(
  a: ArrayInput,
  axis?: Axes | null | TotalOptions,
  dtype?: DTypeLike | null | TotalOptions,
  options?: Tensor | TotalOptions,
): Tensor;
export function mean(): Tensor {
  return numpy('mean', arguments, ofTotal, (a, axis, dtype, _out, keepDims) =>
    inFractions('mean', a, dtype).mean(axis, { keepDims }),
  );
}

/** The variance, with the count less `ddof` as the divisor. */
function variance(
  a: ArrayInput,
  axis?: Axes | null | SpreadOptions,
  dtype?: DTypeLike | null | SpreadOptions,
  options?: Tensor | SpreadOptions,
): Tensor;
function variance(): Tensor {
  return numpy('var', arguments, ofSpread, (a, axis, dtype, _out, keepDims, ddof, correction) =>
    spreadOf('var', inFractions('var', a, dtype), axis, keepDims, ddofOf('var', ddof, correction)),
  );
}

export { variance as var };

/** The standard deviation, with the count less `ddof` as the divisor. */
export function std(
  a: ArrayInput,
  axis?: Axes | null | SpreadOptions,
  dtype?: DTypeLike | null | SpreadOptions,
  options?: Tensor | SpreadOptions,
): Tensor;
export function std(): Tensor {
  return numpy('std', arguments, ofSpread, (a, axis, dtype, _out, keepDims, ddof, correction) =>
    spreadOf('std', inFractions('std', a, dtype), axis, keepDims, ddofOf('std', ddof, correction)),
  );
}
