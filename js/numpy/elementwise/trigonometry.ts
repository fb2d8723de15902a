// Circular and hyperbolic functions, and their inverses.
import { ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { unaryOp } from './ops.ts';
import { binary, type Out, unary } from './run.ts';

/** The sine of radians. */
export function sin(x: ArrayInput, out?: Out): Tensor {
  return unary('sin', ops.sin, arguments);
}

/** The cosine of radians. */
export function cos(x: ArrayInput, out?: Out): Tensor {
  return unary('cos', ops.cos, arguments);
}

/** The tangent of radians. */
export function tan(x: ArrayInput, out?: Out): Tensor {
  return unary('tan', ops.tan, arguments);
}

/** The inverse sine, in radians. */
export function asin(x: ArrayInput, out?: Out): Tensor {
  return unary('asin', unaryOp('asin'), arguments);
}

/** NumPy's name for `asin`. */
export function arcsin(x: ArrayInput, out?: Out): Tensor {
  return unary('arcsin', unaryOp('asin'), arguments);
}

/** The inverse cosine, in radians. */
export function acos(x: ArrayInput, out?: Out): Tensor {
  return unary('acos', unaryOp('acos'), arguments);
}

/** NumPy's name for `acos`. */
export function arccos(x: ArrayInput, out?: Out): Tensor {
  return unary('arccos', unaryOp('acos'), arguments);
}

/** The inverse tangent, in radians. */
export function atan(x: ArrayInput, out?: Out): Tensor {
  return unary('atan', unaryOp('atan'), arguments);
}

/** NumPy's name for `atan`. */
export function arctan(x: ArrayInput, out?: Out): Tensor {
  return unary('arctan', unaryOp('atan'), arguments);
}

/** The angle of the point (`x2`, `x1`), in radians. */
export function atan2(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('atan2', ops.atan2, arguments);
}

/** NumPy's name for `atan2`. */
export function arctan2(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('arctan2', ops.atan2, arguments);
}

/** The hyperbolic sine. */
export function sinh(x: ArrayInput, out?: Out): Tensor {
  return unary('sinh', unaryOp('sinh'), arguments);
}

/** The hyperbolic cosine. */
export function cosh(x: ArrayInput, out?: Out): Tensor {
  return unary('cosh', unaryOp('cosh'), arguments);
}

/** The hyperbolic tangent. */
export function tanh(x: ArrayInput, out?: Out): Tensor {
  return unary('tanh', ops.tanh, arguments);
}

/** The inverse hyperbolic sine. */
export function asinh(x: ArrayInput, out?: Out): Tensor {
  return unary('asinh', unaryOp('asinh'), arguments);
}

/** NumPy's name for `asinh`. */
export function arcsinh(x: ArrayInput, out?: Out): Tensor {
  return unary('arcsinh', unaryOp('asinh'), arguments);
}

/** The inverse hyperbolic cosine. */
export function acosh(x: ArrayInput, out?: Out): Tensor {
  return unary('acosh', unaryOp('acosh'), arguments);
}

/** NumPy's name for `acosh`. */
export function arccosh(x: ArrayInput, out?: Out): Tensor {
  return unary('arccosh', unaryOp('acosh'), arguments);
}

/** The inverse hyperbolic tangent. */
export function atanh(x: ArrayInput, out?: Out): Tensor {
  return unary('atanh', unaryOp('atanh'), arguments);
}

/** NumPy's name for `atanh`. */
export function arctanh(x: ArrayInput, out?: Out): Tensor {
  return unary('arctanh', unaryOp('atanh'), arguments);
}

/** `sin(pi * x) / (pi * x)`, which is 1 at zero and 0 at every other whole number. */
export function sinc(x: ArrayInput, out?: Out): Tensor {
  return unary('sinc', unaryOp('sinc'), arguments);
}

/** Degrees as radians. */
export function deg2rad(x: ArrayInput, out?: Out): Tensor {
  return unary('deg2rad', unaryOp('deg2rad'), arguments);
}

/** Radians as degrees. */
export function rad2deg(x: ArrayInput, out?: Out): Tensor {
  return unary('rad2deg', unaryOp('rad2deg'), arguments);
}
