// Circular and hyperbolic functions, and their inverses.
import { ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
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

/** The angle of the point (`x2`, `x1`), in radians. */
export function atan2(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('atan2', ops.atan2, arguments);
}

/** NumPy's name for `atan2`. */
export function arctan2(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('arctan2', ops.atan2, arguments);
}

/** The hyperbolic tangent. */
export function tanh(x: ArrayInput, out?: Out): Tensor {
  return unary('tanh', ops.tanh, arguments);
}
