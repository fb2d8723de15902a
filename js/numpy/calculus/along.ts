// What the functions that work along one axis share.
import type { Tensor } from '../../core.ts';
import { converted } from '../converted.ts';
import { floatToComputeIn } from '../dtypes/kinds.ts';

/** `a[…, spec, …]`, on an axis that is not negative. */
export const along = (a: Tensor, axis: number, spec: string): Tensor =>
  a.slice(...Array<string>(axis).fill(':'), spec);

export const withLength = (a: Tensor, axis: number, length: number): number[] =>
  a.shape.map((size, i) => (i === axis ? length : size));

export const widened = (a: Tensor): Tensor => converted(a, floatToComputeIn(a.dtype));

/** A 1-d tensor, shaped to broadcast along an axis of `a`. */
export const turnedTo = (a: Tensor, axis: number, line: Tensor): Tensor =>
  line.reshape([line.size, ...Array<number>(a.ndim - 1 - axis).fill(1)]);
