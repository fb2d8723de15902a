// The dtypes that statistics compute in, and the scales that keep their terms in range.
import { isTensor, Tensor } from '../../core.ts';
import type { DType } from '../../engine/dtypes.ts';
import { promote, toTensor } from '../arrays.ts';
import { isComplexTensor } from '../elementwise/complex.ts';
import { converted, isInexact } from '../reductions/options.ts';

export const isDouble = (dtype: DType): boolean => dtype === 'fp64' || dtype === 'complex128';

/** The dtype that arithmetic on a float runs in. */
export const laneDtype = (dtype: DType): DType => (dtype.endsWith('16') ? 'fp32' : dtype);

export const widest = (a: Tensor): Tensor =>
  converted(a, isComplexTensor(a) ? 'complex128' : 'fp64');

/** A power of two from each size to twice that, if it is in range. To divide by it loses nothing. */
export function unitOf(sizes: Tensor): Tensor {
  const limit = sizes.dtype === 'fp64' ? 1022 : 126;
  const exponents = sizes.log().mul(Math.LOG2E).ceil().clamp(-limit, limit);
  return Tensor.scalar(2, sizes.dtype).pow(exponents);
}

/** Two operands, of which plain numbers are doubles beside doubles, and else `fp32`. */
export function floatsBeside(a: unknown, b: unknown): [Tensor, Tensor] {
  const hasDoubles = [a, b].some((value) =>
    isTensor(value) ? isDouble((value as Tensor).dtype) : value instanceof Float64Array,
  );
  const plain = hasDoubles ? 'fp64' : 'fp32';
  return [toTensor(a, plain), toTensor(b, plain)];
}

/** The dtype of a statistic of these, in which integers have no say. */
export function resultDtype(...inputs: Tensor[]): DType {
  const dtypes = inputs.map(({ dtype }) => dtype).filter(isInexact);
  return dtypes.length ? dtypes.reduce(promote) : 'fp32';
}
