// Whole powers of matrices, by repeated squaring.
import { kind, Tensor } from '../../core.ts';
import type { ArrayInput } from '../../numpy/arrays.ts';
import { numpy } from '../../numpy/call.ts';
import { bitsOf, isInexact, isInteger } from '../../numpy/dtypes/kinds.ts';
import { array } from '../../numpy/parameters.ts';
import { inv } from '../factors/index.ts';
import { inexact, orderOf } from './operands.ts';

/** In the dtype of its products, so that the result's does not depend on the exponent. */
function asFactor(a: Tensor): Tensor {
  if (isInexact(a.dtype)) return inexact(a);
  return isInteger(a.dtype) && bitsOf(a.dtype) < 32 ? a.to('int32') : a;
}

/** For `n` of 2 or more. Each step frees the one before, as there may be a hundred. */
function raised(base: Tensor, n: number): Tensor {
  let power = base;
  function multiplyBy(factor: Tensor): void {
    const product = power.matmul(factor);
    if (power !== base) power.dispose();
    power = product;
  }
  for (const digit of n.toString(2).slice(1)) {
    multiplyBy(power);
    if (digit === '1') multiplyBy(base);
  }
  return power;
}

/** Each square matrix to the whole power `n`. A negative one is a power of the inverse. */
export function matrixPower(a: ArrayInput, n: number): Tensor;
export function matrixPower(): Tensor {
  return numpy(
    'matrixPower',
    arguments,
    () => [array('a'), kind.integer('n')],
    (a, n) => {
      const order = orderOf('matrixPower', a);
      const base = n < 0 ? inv(a) : asFactor(a);
      if (n === 0) return Tensor.eye(order, base.dtype).expand(a.shape).clone();
      return Math.abs(n) === 1 ? base.clone() : raised(base, Math.abs(n));
    },
  );
}
