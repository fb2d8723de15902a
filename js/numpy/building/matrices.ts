// Diagonal and triangular matrices.
import { fail, kind, show, Tensor } from '../../core.ts';
import type { DTypeName } from '../../engine/dtypes.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, dtype } from '../parameters.ts';
import { diagonalOf } from '../products/diagonals.ts';
import { device } from '../shapes/parameters.ts';
import type { CreationOptions } from './filled.ts';

export interface EyeOptions extends CreationOptions {
  /** The number of columns. The default is `N`. */
  M?: number | null;
  /** The diagonal: 0 is the main one, and positive ones lie above it. */
  k?: number;
}

const whichDiagonal = () => kind.positionOrKey(kind.integer('k'), 0);
const matrixAndDiagonal = () => [array('m'), whichDiagonal()] as const;

/** An `N` × `M` matrix with ones on diagonal `k`, and zeros elsewhere. */
export function eye(
  N: number,
  M?: number | null | EyeOptions,
  k?: number | EyeOptions,
  dtype?: DTypeName | null | EyeOptions,
  options?: EyeOptions,
): Tensor;
export function eye(): Tensor {
  return numpy(
    'eye',
    arguments,
    () => [
      kind.integer('N', 'shape'),
      kind.positionOrKey(kind.integer('M', 'shape')),
      whichDiagonal(),
      kind.positionOrKey(dtype()),
      device(),
    ],
    (rows, columns, k, dtype) => {
      const matrix = Tensor.zeros([rows, columns ?? rows], dtype);
      diagonalOf('eye', matrix, k, 0, 1).fill(1);
      return matrix;
    },
  );
}

/** The `n` × `n` identity matrix. */
export function identity(
  n: number,
  dtype?: DTypeName | null | { dtype?: DTypeName | null },
): Tensor;
export function identity(): Tensor {
  return numpy(
    'identity',
    arguments,
    () => [kind.integer('n', 'shape'), kind.positionOrKey(dtype())],
    (n, dtype) => Tensor.eye(n, dtype),
  );
}

// In rows that are one longer than the matrix's, a diagonal is a column.
function onDiagonal(vector: Tensor, k: number): Tensor {
  const spare = Math.abs(k);
  const size = vector.size + spare;
  const [above, before] = k < 0 ? [spare - 1, size + 1 - spare] : [0, k];
  const rows = vector.unsqueeze(1).pad([
    [above, spare - above],
    [before, size - before],
  ]);
  return rows
    .flatten()
    .slice({ stop: size * size })
    .reshape([size, size]);
}

/** A matrix with a vector on diagonal `k`, or a view of diagonal `k` of a matrix. */
export function diag(v: ArrayInput, k?: number | { k?: number }): Tensor;
export function diag(): Tensor {
  return numpy(
    'diag',
    arguments,
    () => [array('v'), whichDiagonal()],
    (v, k) => {
      if (v.ndim === 1) return onDiagonal(v, k);
      if (v.ndim === 2) return diagonalOf('diag', v, k, 0, 1);
      return fail(
        'shape',
        'diag',
        `needs a vector or a matrix, not shape ${show(v.shape)}; use diagonal for a batch`,
      );
    },
  );
}

/** A copy with zeros above diagonal `k` of each matrix. */
export function tril(m: ArrayInput, k?: number | { k?: number }): Tensor;
export function tril(): Tensor {
  return numpy('tril', arguments, matrixAndDiagonal, (m, k) => m.tril(k));
}

/** A copy with zeros below diagonal `k` of each matrix. */
export function triu(m: ArrayInput, k?: number | { k?: number }): Tensor;
export function triu(): Tensor {
  return numpy('triu', arguments, matrixAndDiagonal, (m, k) => m.triu(k));
}
