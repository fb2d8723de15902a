// Sums that do not go through `matmul`.
import { scope, Tensor } from '../../../core.ts';
import type { DType } from '../../../engine/dtypes.ts';
import { isInteger } from '../../dtypes/kinds.ts';
import { narrow } from '../../shapes/axis.ts';

/** The products of a piece this large are still in the cache when they are summed. */
const PIECE_SIZE = 0x2_0000;

export function summed(a: Tensor, axes: number[], dtype: DType): Tensor {
  if (dtype === 'bool') return a.any(axes);
  // Integers wrap to the same total whether they are narrowed before the sum or after it.
  return (isInteger(dtype) ? a : a.to(dtype)).sum(axes).to(dtype);
}

/** The sums of `a * b`, which have one shape. The products are never stored whole. */
export function sumsOfProducts(a: Tensor, b: Tensor, axes: number[], dtype: DType): Tensor {
  if (a.size <= PIECE_SIZE) return summed(a.to(dtype).mul(b), axes, dtype);
  const axis = a.shape.findIndex((size) => size > 1);
  const length = a.shape[axis];
  // A summed axis is halved, which keeps the sum pairwise.
  const count = axes.includes(axis) ? 2 : Math.min(Math.ceil(a.size / PIECE_SIZE), length);
  const pieces = Array.from({ length: count }, (_, i) => {
    const [start, stop] = [i, i + 1].map((edge) => Math.floor((edge * length) / count));
    return scope(() =>
      sumsOfProducts(narrow(a, axis, start, stop), narrow(b, axis, start, stop), axes, dtype),
    );
  });
  if (axes.includes(axis)) return pieces[0].add(pieces[1]);
  return Tensor.concat(pieces, axis - axes.filter((each) => each < axis).length);
}
