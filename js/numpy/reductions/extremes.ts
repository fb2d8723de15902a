// The least and the largest elements, their places and their distance.
import { fail, type Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import type { Axes } from '../../types.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { converted } from '../converted.ts';
import { type AxisOptions, type OneAxisOptions, overAxes, overOneAxis } from './options.ts';

/** The least element, or the least along some axes. */
export function min(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function min(): Tensor {
  return numpy('min', arguments, overAxes, (a, axis, out, keepDims) =>
    a.min(axis, { keepDims, out }),
  );
}

/** The index of the first least element, in the flattened array or along an axis. */
export function argmin(
  a: ArrayInput,
  axis?: number | null | OneAxisOptions,
  options?: Tensor | OneAxisOptions,
): Tensor;
export function argmin(): Tensor {
  return numpy('argmin', arguments, overOneAxis, (a, axis, out, keepDims) =>
    a.argmin(axis, { keepDims, out }),
  );
}

/** The largest element, or the largest along some axes. */
export function max(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function max(): Tensor {
  return numpy('max', arguments, overAxes, (a, axis, out, keepDims) =>
    a.max(axis, { keepDims, out }),
  );
}

/** The index of the first largest element, in the flattened array or along an axis. */
export function argmax(
  a: ArrayInput,
  axis?: number | null | OneAxisOptions,
  options?: Tensor | OneAxisOptions,
): Tensor;
export function argmax(): Tensor {
  return numpy('argmax', arguments, overOneAxis, (a, axis, out, keepDims) =>
    a.argmax(axis, { keepDims, out }),
  );
}

/** The largest element less the least. Signed integers give their unsigned twin, which holds any range. */
export function ptp(
  a: ArrayInput,
  axis?: Axes | null | AxisOptions,
  options?: Tensor | AxisOptions,
): Tensor;
export function ptp(): Tensor {
  return numpy('ptp', arguments, overAxes, (a, axis, _out, keepDims) => {
    if (a.dtype === 'bool')
      fail('dtype', 'ptp', "needs numbers, not bool; convert with to('uint8')");
    const dtype = a.dtype.replace('int4', 'int8').replace(/^int/, 'uint') as DType;
    return converted(a.max(axis, { keepDims }), dtype).sub(
      converted(a.min(axis, { keepDims }), dtype),
    );
  });
}
