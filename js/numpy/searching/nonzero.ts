// Where the elements that are not zero lie.
import { fail, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { doubles } from '../parameters.ts';

// As doubles, tiny plain numbers do not round to zero.
const onlyArray = () => [doubles('a')] as const;

/** The row-major positions of the elements that are not zero. */
export const positionsOf = (a: Tensor): Tensor => a.flatten().nonzero().flatten();

/** Their indices on each axis. */
export function indicesOf(a: Tensor): Tensor[] {
  const rows = a.nonzero();
  return Array.from(a.shape, (_, axis) => rows.slice(':', axis).contiguous());
}

/** The indices of the elements that are not zero, as one `int32` tensor for each axis. */
export function nonzero(a: ArrayInput): Tensor[];
export function nonzero(): Tensor[] {
  return numpy('nonzero', arguments, onlyArray, (a) =>
    a.ndim
      ? indicesOf(a)
      : fail('shape', 'nonzero', 'a is 0-d; use flatnonzero, or reshape it to [1]'),
  );
}

/** The indices of the elements that are not zero, as one row for each element. */
export function argwhere(a: ArrayInput): Tensor;
export function argwhere(): Tensor {
  return numpy('argwhere', arguments, onlyArray, (a) => a.nonzero());
}

/** The positions of the elements that are not zero, in the flattened array. */
export function flatnonzero(a: ArrayInput): Tensor;
export function flatnonzero(): Tensor {
  return numpy('flatnonzero', arguments, onlyArray, positionsOf);
}
