// Any array in a dtype that the user names.
import { isTensor, Tensor } from '../core.ts';
import { MAX_RANK } from '../engine/abi.ts';
import type { DType } from '../engine/dtypes.ts';
import type { TensorLike } from '../types.ts';
import { toTensor } from './arrays.ts';

const holdsTensors = (value: unknown, depth = 0): boolean =>
  Array.isArray(value)
    ? depth < MAX_RANK &&
      value.some((item) => typeof item === 'object' && holdsTensors(item, depth + 1))
    : isTensor(value);

/** Plain numbers go straight to `dtype`, and must fit it. A tensor is copied only if need be, or if asked. */
export function converted(value: unknown, dtype?: DType, copy = false): Tensor {
  if (isTensor(value)) {
    const a = value as Tensor;
    return copy || (dtype && dtype !== a.dtype) ? a.to(dtype ?? a.dtype, { copy }) : a;
  }
  if (!dtype) return toTensor(value);
  if (ArrayBuffer.isView(value)) return toTensor(value).to(dtype);
  if (holdsTensors(value))
    return Tensor.stack((value as unknown[]).map((item) => converted(item, dtype)));
  // Every number has a truth value, though only 0 and 1 fit.
  if (dtype === 'bool') return toTensor(value, 'fp64').to(dtype);
  return Tensor.from(value as TensorLike, dtype);
}
