// The dtypes that statistics compute in, and the scales that keep their terms in range.
import { Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { hasDoubles, promote, toTensor } from '../arrays.ts';
import { converted } from '../converted.ts';
import { isComplex, isInexact } from '../dtypes/kinds.ts';

export const widest = (a: Tensor): Tensor =>
  converted(a, isComplex(a.dtype) ? 'complex128' : 'fp64');

/** A power of two from each size to twice that, if it is in range. To divide by it loses nothing. */
export function unitOf(sizes: Tensor): Tensor {
  const limit = sizes.dtype === 'fp64' ? 1022 : 126;
  const exponents = sizes.log().mul(Math.LOG2E).ceil().clamp(-limit, limit);
  return Tensor.scalar(2, sizes.dtype).pow(exponents);
}

/** Two operands, of which plain numbers are doubles beside doubles, and else `fp32`. */
export function floatsBeside(a: unknown, b: unknown): [Tensor, Tensor] {
  const plain = hasDoubles(a) || hasDoubles(b) ? 'fp64' : 'fp32';
  return [toTensor(a, plain), toTensor(b, plain)];
}

/** The dtype of a statistic of these, in which integers have no say. */
export function resultDtype(...inputs: Tensor[]): DType {
  const dtypes = inputs.map(({ dtype }) => dtype).filter(isInexact);
  return dtypes.length ? dtypes.reduce(promote) : 'fp32';
}
