// What the functions that work along one axis share.
import { fail, show, type Tensor } from '../../core.ts';

/** From 0 to the rank. */
export function axisIn(op: string, a: Tensor, axis: number): number {
  if (axis < -a.ndim || axis >= a.ndim)
    fail('index', op, `axis ${axis} is out of range for shape ${show(a.shape)}`);
  return axis < 0 ? axis + a.ndim : axis;
}

/** `a[…, spec, …]`, on an axis that is not negative. */
export const along = (a: Tensor, axis: number, spec: string): Tensor =>
  a.slice(...Array<string>(axis).fill(':'), spec);

export const withLength = (a: Tensor, axis: number, length: number): number[] =>
  a.shape.map((size, i) => (i === axis ? length : size));

export const isInexact = ({ dtype }: Tensor): boolean => /^(fp|bf|complex)/.test(dtype);

/** In the dtype to compute in. Integers become `fp64`, so that their differences are exact. */
export const widened = (a: Tensor): Tensor =>
  isInexact(a) ? (a.dtype.endsWith('16') ? a.to('fp32') : a) : a.to('fp64');

/** A 1-d tensor, shaped to broadcast along an axis of `a`. */
export const turnedTo = (a: Tensor, axis: number, line: Tensor): Tensor =>
  line.reshape([line.size, ...Array<number>(a.ndim - 1 - axis).fill(1)]);
