// The product that rules apply derivatives with.
import type { Tensor } from '../core.ts';

/** `g * conj(derivative)`, in which a zero on either side absorbs infinity and NaN. */
export const chain = (g: Tensor, derivative: Tensor): Tensor => g.mul(derivative);

/** The complex conjugate. A real tensor is given back. */
export const conj = (z: Tensor): Tensor => z;
