// Functions on bits. Floats have none to offer, so plain numbers alone give `int32`.
import { ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { binary, type Out, unary } from './run.ts';

/** `x1 & x2`. */
export function bitwiseAnd(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('bitwiseAnd', ops.bitwiseAnd, arguments, 'int32');
}

/** `x1 | x2`. */
export function bitwiseOr(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('bitwiseOr', ops.bitwiseOr, arguments, 'int32');
}

/** `x1 ^ x2`. */
export function bitwiseXor(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('bitwiseXor', ops.bitwiseXor, arguments, 'int32');
}

/** `~x`. */
export function bitwiseInvert(x: ArrayInput, out?: Out): Tensor {
  return unary('bitwiseInvert', ops.bitwiseNot, arguments, 'int32');
}

/** NumPy's name for `bitwiseInvert`. */
export function invert(x: ArrayInput, out?: Out): Tensor {
  return unary('invert', ops.bitwiseNot, arguments, 'int32');
}

/** `x1 << x2`. A count outside the dtype's width gives 0. */
export function bitwiseLeftShift(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('bitwiseLeftShift', ops.shiftLeft, arguments, 'int32');
}

/** NumPy's name for `bitwiseLeftShift`. */
export function leftShift(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('leftShift', ops.shiftLeft, arguments, 'int32');
}

/** `x1 >> x2`, keeping the sign. A count outside the dtype's width shifts everything out. */
export function bitwiseRightShift(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('bitwiseRightShift', ops.shiftRight, arguments, 'int32');
}

/** NumPy's name for `bitwiseRightShift`. */
export function rightShift(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('rightShift', ops.shiftRight, arguments, 'int32');
}
