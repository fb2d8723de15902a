// The product that rules apply derivatives with.
import { apply, kind, maps, read, type Tensor } from '../core.ts';
import type { Complex } from '../engine/dtypes.ts';
import { isComplex } from '../numpy/dtypes/kinds.ts';
import type { Operand } from '../tensor.ts';
import { engine } from './module.ts';

const op = maps([kind.operand('gradient'), kind.operand('derivative')], (result, g, derivative) =>
  engine().syn_chain(read(g), read(derivative), result),
)('chain');

/** `g * conj(derivative)`, in which a zero on either side absorbs infinity and NaN. */
export const chain = (g: Operand | Complex, derivative: Operand | Complex): Tensor =>
  apply(op, undefined, [g, derivative]);

/** The complex conjugate. A real tensor is given back. */
export const conj = (z: Tensor): Tensor => (isComplex(z.dtype) ? chain(1, z) : z);

/** `a * b`, in which a zero absorbs in the same way. */
export const times = (a: Tensor, b: Tensor): Tensor => chain(a, conj(b));
