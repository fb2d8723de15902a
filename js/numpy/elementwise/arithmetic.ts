// Arithmetic, and the signs and neighbours of numbers.
import { fail, ops, type Tensor } from '../../core.ts';
import type { ArrayInput } from '../arrays.ts';
import { numpy } from '../call.ts';
import { array, out as outParameter } from '../parameters.ts';
import { binaryOp, unaryOp } from './ops.ts';
import { binary, type Out, unary } from './run.ts';

/** `x1 + x2`. */
export function add(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('add', ops.add, arguments);
}

/** `x1 - x2`. */
export function subtract(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('subtract', ops.sub, arguments);
}

/** `x1 * x2`. */
export function multiply(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('multiply', ops.mul, arguments);
}

/** `x1 / x2`; integers give `fp32`. */
export function divide(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('divide', ops.div, arguments);
}

/** NumPy's name for `divide`. */
export function trueDivide(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('trueDivide', ops.div, arguments);
}

/** The quotient, rounded down. An integer divided by zero gives 0. */
export function floorDivide(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('floorDivide', ops.floorDiv, arguments);
}

/** The remainder of `floorDivide`, which has the sign of `x2`. */
export function remainder(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('remainder', ops.mod, arguments);
}

/** NumPy's name for `remainder`. */
export function mod(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('mod', ops.mod, arguments);
}

/** `x1 ** x2`. A negative integer exponent of an integer is an error. */
export function pow(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('pow', ops.pow, arguments);
}

/** NumPy's name for `pow`. */
export function power(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('power', ops.pow, arguments);
}

/** The smaller of each pair, or NaN if either is. */
export function minimum(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('minimum', ops.minimum, arguments);
}

/** The larger of each pair, or NaN if either is. */
export function maximum(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('maximum', ops.maximum, arguments);
}

/** `-x`. */
export function negative(x: ArrayInput, out?: Out): Tensor {
  return unary('negative', ops.neg, arguments);
}

/** `+x`, which is a copy. */
export function positive(x: ArrayInput, out?: Out): Tensor {
  return numpy(
    'positive',
    arguments,
    () => [array('x'), outParameter()],
    (x, out) => {
      if (x.dtype === 'bool')
        fail('dtype', 'positive', "not defined for bool; convert with to('int8')");
      return out ? x : x.clone();
    },
  );
}

/** The absolute value. */
export function abs(x: ArrayInput, out?: Out): Tensor {
  return unary('abs', ops.abs, arguments);
}

/** NumPy's name for `abs`. */
export function absolute(x: ArrayInput, out?: Out): Tensor {
  return unary('absolute', ops.abs, arguments);
}

/** -1, 0 or 1, or NaN for NaN. A complex number gives `x / abs(x)`. */
export function sign(x: ArrayInput, out?: Out): Tensor {
  return unary('sign', ops.sign, arguments);
}

/** `x * x`. */
export function square(x: ArrayInput, out?: Out): Tensor {
  return unary('square', ops.square, arguments);
}

/** The square root. */
export function sqrt(x: ArrayInput, out?: Out): Tensor {
  return unary('sqrt', ops.sqrt, arguments);
}

/** The cube root, which has the sign of `x`. */
export function cbrt(x: ArrayInput, out?: Out): Tensor {
  return unary('cbrt', unaryOp('cbrt'), arguments);
}

/** `1 / x`; integers give `fp32`. */
export function reciprocal(x: ArrayInput, out?: Out): Tensor {
  return unary('reciprocal', ops.reciprocal, arguments);
}

/** `sqrt(x1 ** 2 + x2 ** 2)`, with no overflow or underflow on the way. */
export function hypot(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('hypot', binaryOp('hypot'), arguments);
}

/** The size of `x1` with the sign of `x2`. */
export function copysign(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('copysign', binaryOp('copysign'), arguments);
}

/** The next value of the dtype after `x1`, towards `x2`. */
export function nextafter(x1: ArrayInput, x2: ArrayInput, out?: Out): Tensor {
  return binary('nextafter', binaryOp('nextafter'), arguments);
}

/** Rounds down. */
export function floor(x: ArrayInput, out?: Out): Tensor {
  return unary('floor', ops.floor, arguments);
}

/** Rounds up. */
export function ceil(x: ArrayInput, out?: Out): Tensor {
  return unary('ceil', ops.ceil, arguments);
}

/** Rounds towards zero. */
export function trunc(x: ArrayInput, out?: Out): Tensor {
  return unary('trunc', ops.trunc, arguments);
}

/** Rounds to the nearest whole number, halves to even. Integers keep their dtype. */
export function rint(x: ArrayInput, out?: Out): Tensor {
  return unary('rint', ops.round, arguments);
}
