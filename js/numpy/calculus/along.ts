// What the functions that work along one axis share.
import type { Tensor } from '../../core.ts';
import { isHalf, isInexact } from '../dtypes/kinds.ts';

/** `a[…, spec, …]`, on an axis that is not negative. */
export const along = (a: Tensor, axis: number, spec: string): Tensor =>
  a.slice(...Array<string>(axis).fill(':'), spec);

export const withLength = (a: Tensor, axis: number, length: number): number[] =>
  a.shape.map((size, i) => (i === axis ? length : size));

/** In the dtype to compute in. Integers become `fp64`, so that their differences are exact. */
export const widened = (a: Tensor): Tensor =>
  isInexact(a.dtype) ? (isHalf(a.dtype) ? a.to('fp32') : a) : a.to('fp64');

/** A 1-d tensor, shaped to broadcast along an axis of `a`. */
export const turnedTo = (a: Tensor, axis: number, line: Tensor): Tensor =>
  line.reshape([line.size, ...Array<number>(a.ndim - 1 - axis).fill(1)]);
