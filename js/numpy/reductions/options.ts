// The parameters that reductions share.
import { fail, kind, type Tensor } from '../../core.ts';
import type { DType, DTypeLike } from '../../engine/dtypes.ts';
import type { Axes } from '../../types.ts';
import { converted } from '../converted.ts';
import { isInexact } from '../dtypes/kinds.ts';
import { array, dtype, keepDims, out } from '../parameters.ts';

export interface AxisOptions {
  axis?: Axes | null;
  out?: Tensor;
  keepDims?: boolean;
}

export interface OneAxisOptions extends AxisOptions {
  axis?: number | null;
}

export interface TotalOptions extends AxisOptions {
  /** The elements are converted to this first, and the result has it. */
  dtype?: DTypeLike | null;
}

export interface SpreadOptions extends TotalOptions {
  /** The divisor is the count less this. */
  ddof?: number;
  /** The standard's name for `ddof`. */
  correction?: number;
}

/** @internal */
export const anyAxes = () => kind.positionOrKey(kind.axes('axis'));

/** @internal */
export const overAxes = () => [array('a'), anyAxes(), out(), keepDims()] as const;

/** @internal */
export const overOneAxis = () =>
  [array('a'), kind.positionOrKey(kind.axis()), out(), keepDims()] as const;

/** @internal */
export const ofTotal = () =>
  [array('a'), anyAxes(), kind.positionOrKey(dtype()), out(), keepDims()] as const;

/** @internal */
export const ofSpread = () =>
  [...ofTotal(), kind.key(kind.real('ddof')), kind.key(kind.real('correction'))] as const;

/** @internal */
export function ddofOf(op: string, ddof?: number, correction?: number): number {
  if (ddof !== undefined && correction !== undefined)
    fail('argument', op, 'ddof and correction mean the same; give only one');
  const given = ddof ?? correction ?? 0;
  return Number.isFinite(given) ? given : fail('argument', op, `ddof must be finite, not ${given}`);
}

/** @internal `a` in the dtype that was asked of a statistic whose result has fractions. */
export function inFractions(op: string, a: Tensor, dtype?: DType): Tensor {
  if (dtype && !isInexact(dtype))
    fail('dtype', op, `dtype must be a float, not ${dtype}; convert the result instead`);
  return converted(a, dtype);
}
