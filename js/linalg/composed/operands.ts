// What the compositions ask of their operands.
import { fail, show, Tensor } from '../../core.ts';
import { isComplex } from '../../numpy/dtypes/kinds.ts';

/** In one of the four dtypes that linear algebra computes in. */
export const inexact = (a: Tensor): Tensor =>
  a.dtype === 'fp64' || isComplex(a.dtype) ? a : a.to('fp32');

/** The order of the matrices in the last two axes. */
export function orderOf(op: string, { shape, ndim }: Tensor): number {
  if (ndim < 2 || shape[ndim - 1] !== shape[ndim - 2])
    fail('shape', op, `needs square matrices in the last two axes, not shape ${show(shape)}`);
  return shape[ndim - 1];
}

/** The sizes that are fit to divide by, and 1 in place of a zero, an infinity or a NaN. */
export const asDivisors = (sizes: Tensor): Tensor =>
  Tensor.where(sizes.gt(0).logicalAnd(sizes.isFinite()), sizes, 1);

/** Two to the power of each element, which scales a number without rounding it. */
export const powersOfTwo = (exponents: Tensor): Tensor =>
  Tensor.scalar(2, exponents.dtype).pow(exponents);
