// What the functions on signals share.
import { fail, Tensor } from '../../core.ts';
import { promote } from '../../numpy/arrays.ts';
import { isComplex } from '../../numpy/dtypes/kinds.ts';
import { imag, real } from '../../numpy/elementwise/complex.ts';

/** In one of the four dtypes that transforms compute in. */
export const inexact = (a: Tensor): Tensor =>
  a.dtype === 'fp64' || isComplex(a.dtype) ? a : a.to('fp32');

/** `np.complex` would bring the numpy entry's binary along. */
export function joined(re: Tensor, im: Tensor): Tensor {
  const z = Tensor.zeros(re.shape, promote(re.dtype, 'complex64'));
  real(z).assign(re);
  imag(z).assign(im);
  return z;
}

/** With zeros before and after along the last axis. */
export const padded = (a: Tensor, before: number, after: number): Tensor =>
  a.pad(
    a.shape.map((_, axis): [number, number] => (axis === a.ndim - 1 ? [before, after] : [0, 0])),
  );

/** Cut to a length along the last axis, or filled up with zeros. */
export function resized(a: Tensor, length: number): Tensor {
  const missing = length - a.shape[a.ndim - 1];
  return missing > 0 ? padded(a, 0, missing) : a.slice('...', { stop: length });
}

export function requirePositive(op: string, name: string, value: number): void {
  if (value < 1) fail('argument', op, `${name} must be 1 or more, not ${value}`);
}
