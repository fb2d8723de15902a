// The standard's products, where its extension is stricter than NumPy's main namespace.
import { fail, kind, show, type Tensor } from '../../core.ts';
import type { DTypeLike } from '../../engine/dtypes.ts';
import { type ArrayInput, together } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { imag } from '../../numpy/elementwise/complex.ts';
import { array, dtype, given } from '../../numpy/parameters.ts';
import { diagonalOf, traceOf } from '../../numpy/products/diagonals.ts';
import { sumsAlong } from '../../numpy/products/dots.ts';
import { crossOf } from '../../numpy/products/outers.ts';

const factors = () => [given('x1'), given('x2')] as const;
const vectors = () => [...factors(), kind.key(kind.axis(), -1)] as const;
const diagonals = () => [array('x'), kind.key(kind.integer('offset'), 0)] as const;

/** The cross products of vectors of three elements, by default along the last axis. The other axes broadcast. */
export function cross(x1: ArrayInput, x2: ArrayInput, options?: { axis?: number }): Tensor;
export function cross(): Tensor {
  return numpy('cross', arguments, vectors, (x1, x2, axis) => crossOf(x1, x2, [axis, axis, axis]));
}

/** A view of a diagonal of each matrix in the last two axes. A positive `offset` lies above the main one. */
export function diagonal(x: ArrayInput, options?: { offset?: number }): Tensor;
export function diagonal(): Tensor {
  return numpy('diagonal', arguments, diagonals, (x, offset) =>
    diagonalOf('diagonal', x, offset, -2, -1),
  );
}

/** The sum of a diagonal of each matrix in the last two axes, by default in the dtype of `sum`. */
export function trace(
  x: ArrayInput,
  options?: { offset?: number; dtype?: DTypeLike | null },
): Tensor;
export function trace(): Tensor {
  return numpy(
    'trace',
    arguments,
    () => [...diagonals(), kind.key(dtype())],
    (x, offset, dtype) => traceOf(diagonalOf('trace', x, offset, -2, -1), dtype),
  );
}

/** The matrix of each element of the vector `x1` times each element of the vector `x2`. */
export function outer(x1: ArrayInput, x2: ArrayInput): Tensor;
export function outer(): Tensor {
  return numpy('outer', arguments, factors, (x1, x2) => {
    const [a, b] = together([x1, x2]);
    if (a.ndim !== 1 || b.ndim !== 1)
      fail('shape', 'outer', `needs two vectors, not shapes ${show(a.shape)} and ${show(b.shape)}`);
    return a.unsqueeze(1).mul(b);
  });
}

/** `np.conj` would bring the numpy entry's binary along. */
function conjugated(z: Tensor): Tensor {
  const copy = z.clone();
  imag(copy).assign(imag(z).neg());
  return copy;
}

/** The dot products of vectors along an axis, by default the last, with `x1` conjugated. The other axes broadcast. */
export function vecdot(x1: ArrayInput, x2: ArrayInput, options?: { axis?: number }): Tensor;
export function vecdot(): Tensor {
  return numpy('vecdot', arguments, vectors, (x1, x2, axis) => sumsAlong(x1, x2, axis, conjugated));
}
