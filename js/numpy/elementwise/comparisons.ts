// Functions that give `bool`. No dtype is at stake, so plain data alone is read as doubles.
import { ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { unaryOp } from './ops.ts';
import { binary, type Out, unary } from './run.ts';

/** `x1 == x2`. */
export function equal(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('equal', ops.eq, arguments, 'fp64');
}

/** `x1 != x2`. */
export function notEqual(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('notEqual', ops.ne, arguments, 'fp64');
}

/** `x1 < x2`. */
export function less(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('less', ops.lt, arguments, 'fp64');
}

/** `x1 <= x2`. */
export function lessEqual(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('lessEqual', ops.le, arguments, 'fp64');
}

/** `x1 > x2`. */
export function greater(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('greater', ops.gt, arguments, 'fp64');
}

/** `x1 >= x2`. */
export function greaterEqual(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('greaterEqual', ops.ge, arguments, 'fp64');
}

/** Whether both are nonzero. */
export function logicalAnd(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('logicalAnd', ops.logicalAnd, arguments, 'fp64');
}

/** Whether either is nonzero. */
export function logicalOr(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('logicalOr', ops.logicalOr, arguments, 'fp64');
}

/** Whether exactly one is nonzero. */
export function logicalXor(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('logicalXor', ops.logicalXor, arguments, 'fp64');
}

/** Whether the element is zero. */
export function logicalNot(x: ArrayInput, out?: Out): Tensor {
  return unary('logicalNot', ops.logicalNot, arguments, 'fp64');
}

/** Whether the element is NaN. */
export function isnan(x: ArrayInput, out?: Out): Tensor {
  return unary('isnan', ops.isNaN, arguments, 'fp64');
}

/** Whether the element is neither NaN nor infinite. */
export function isfinite(x: ArrayInput, out?: Out): Tensor {
  return unary('isfinite', ops.isFinite, arguments, 'fp64');
}

/** Whether the element is infinite. */
export function isinf(x: ArrayInput, out?: Out): Tensor {
  return unary('isinf', unaryOp('isInf'), arguments, 'fp64');
}

/** Whether the sign bit is set, as it is in -0. */
export function signbit(x: ArrayInput, out?: Out): Tensor {
  return unary('signbit', unaryOp('signbit'), arguments, 'fp64');
}
