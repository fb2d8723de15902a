// The operators of dynamic quantization.
import type { Tensor } from '../../../core.ts';
import type { Operators } from '../../graph/graph.ts';
import { integerLinear, packIntegers, quantizeDynamically } from '../../kernels/integers.ts';

/** Whether the product of bytes takes these as its right side. */
export const isPackable = (weights: Tensor, zeros?: Tensor): boolean =>
  weights.shape.length === 2 && (!zeros || zeros.size === 1 || zeros.shape.length === 1);

const centered = (codes: Tensor, zeros?: Tensor): Tensor =>
  zeros ? codes.to('int32').sub(zeros.to('int32')) : codes.to('int32');

/** The exact `int32` product. The zero points of `a` may go by row, and those of `b` by column. */
export function matmulIntegers(a: Tensor, b: Tensor, aZeros?: Tensor, bZeros?: Tensor): Tensor {
  if (isPackable(b, bZeros) && (aZeros?.size ?? 1) === 1)
    return integerLinear(a, packIntegers(b, bZeros), aZeros);
  const isByRow = aZeros?.shape.length === 1 && a.shape.length > 1;
  return centered(a, isByRow ? aZeros.reshape([-1, 1]) : aZeros).matmul(centered(b, bZeros));
}

export const integers: Operators = {
  DynamicQuantizeLinear: ([x]) => quantizeDynamically(x),
  MatMulInteger: ([a, b, aZeros, bZeros]) => matmulIntegers(a, b, aZeros, bZeros),
};
