// Exponentials, logarithms and the error function.
import { ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { binaryOp, unaryOp } from './ops.ts';
import { binary, type Out, unary } from './run.ts';

/** `e ** x`. */
export function exp(x: ArrayInput, out?: Out): Tensor {
  return unary('exp', ops.exp, arguments);
}

/** `2 ** x`. */
export function exp2(x: ArrayInput, out?: Out): Tensor {
  return unary('exp2', unaryOp('exp2'), arguments);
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

/** The logarithm to base 10. */
export function log10(x: ArrayInput, out?: Out): Tensor {
  return unary('log10', unaryOp('log10'), arguments);
}

/** `log(exp(x1) + exp(x2))`, with no overflow or underflow on the way. */
export function logaddexp(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('logaddexp', binaryOp('logaddexp'), arguments);
}

/** The error function. */
export function erf(x: ArrayInput, out?: Out): Tensor {
  return unary('erf', ops.erf, arguments);
}

/** `1 - erf(x)`, accurate where that is tiny. */
export function erfc(x: ArrayInput, out?: Out): Tensor {
  return unary('erfc', unaryOp('erfc'), arguments);
}
