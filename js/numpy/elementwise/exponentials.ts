// Exponentials, logarithms and the error function.
import { ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { type Out, unary } from './run.ts';

/** `e ** x`. */
export function exp(x: ArrayInput, out?: Out): Tensor {
  return unary('exp', ops.exp, arguments);
}

/** `exp(x) - 1`, accurate near zero. */
export function expm1(x: ArrayInput, out?: Out): Tensor {
  return unary('expm1', ops.expm1, arguments);
}

/** The natural logarithm. */
export function log(x: ArrayInput, out?: Out): Tensor {
  return unary('log', ops.log, arguments);
}

/** `log(1 + x)`, accurate near zero. */
export function log1p(x: ArrayInput, out?: Out): Tensor {
  return unary('log1p', ops.log1p, arguments);
}

/** The logarithm to base 2. */
export function log2(x: ArrayInput, out?: Out): Tensor {
  return unary('log2', ops.log2, arguments);
}

/** The error function. */
export function erf(x: ArrayInput, out?: Out): Tensor {
  return unary('erf', ops.erf, arguments);
}
