// Reductions that the main entry has, with NumPy's parameters.
import { kind, type Tensor } from '../../core.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, keepDims, out } from '../parameters.ts';

export interface AxisOptions {
  axis?: Axes | null;
  out?: Tensor;
  keepDims?: boolean;
}

/** The largest element, or the largest along some axes. */
export function max(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function max(): Tensor {
  return numpy(
    'max',
    arguments,
    () => [array('a'), kind.positionOrKey(kind.axes('axis')), out(), keepDims()],
    (a, axis, out, keepDims) => a.max(axis, { keepDims, out }),
  );
}
