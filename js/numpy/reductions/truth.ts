// Reductions of whether elements are zero.
import type { Tensor } from '../../core.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, keepDims } from '../parameters.ts';
import { type AxisOptions, anyAxes, overAxes } from './options.ts';

export type CountOptions = Omit<AxisOptions, 'out'>;

/** Whether any element is other than zero. */
export function any(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function any(): Tensor {
  return numpy('any', arguments, overAxes, (a, axis, out, keepDims) =>
    a.any(axis, { keepDims, out }),
  );
}

/** Whether all elements are other than zero. */
export function all(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function all(): Tensor {
  return numpy('all', arguments, overAxes, (a, axis, out, keepDims) =>
    a.all(axis, { keepDims, out }),
  );
}

/** How many elements are other than zero, as `int32`. */
export function countNonzero(
  a: ArrayInput,
  axis?: Axes | null | CountOptions,
  options?: CountOptions,
): Tensor;
export function countNonzero(): Tensor {
  return numpy(
    'countNonzero',
    arguments,
    () => [array('a'), anyAxes(), keepDims()],
    (a, axis, keepDims) => (a.dtype === 'bool' ? a : a.ne(0)).sum(axis, { keepDims }),
  );
}
