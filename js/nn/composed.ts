// For the layers that are compositions of ops, whose bodies take tensors rather than views.
import { anyViewOf, kind, type Tensor } from '../core.ts';
import { isHalf } from '../numpy/dtypes/kinds.ts';

export { numpy as composed } from '../numpy/call.ts';

export const handle = (name: string) =>
  kind.parameter(name, 'tensor', (op, _, value) => anyViewOf(op, value) && (value as Tensor));

/** Halves are computed in `fp32`, and integers as floats. */
export const widened = (x: Tensor): Tensor =>
  /^(fp32|fp64|complex)/.test(x.dtype) ? x : x.to('fp32');

/** A result in the dtype that the layers give for the input `x`. */
export const narrowed = (result: Tensor, x: Tensor): Tensor =>
  isHalf(x.dtype) ? result.to(x.dtype) : result;
