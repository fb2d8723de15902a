// The operators that treat each element by itself.
import { isWatched, Tensor } from '../../../core.ts';
import type { DType } from '../../../engine/dtypes.ts';
import {
  acos,
  acosh,
  asin,
  asinh,
  atan,
  atanh,
  copysign,
  cosh,
  sinh,
} from '../../../numpy/index.ts';
import { dtypeOf, widthOf } from '../../dtypes.ts';
import type { Operator, Operators } from '../../graph/graph.ts';
import { choose, invalid, refuse, required } from '../../refuse.ts';
import { numberOf } from '../../values.ts';
import { isFloat, widened, workingDtype } from '../precision.ts';

const LARGEST_FP32 = 3.4028234663852886e38;

const total = (terms: Tensor[]) => terms.reduce((a, b) => a.add(b));

/** The result has the base's dtype, whatever the exponent's. */
const Pow: Operator = ([x, y]) => {
  const working = y.dtype === 'fp64' ? 'fp64' : workingDtype(x);
  // The kernels for squares, roots and small powers need a plain number, which has no gradient.
  const isNumber = y.size === 1 && y.ndim <= x.ndim && !isWatched();
  const exponent = isNumber ? numberOf(y) : y.to(working);
  const rounded = x.to(working).pow(exponent).to(x.dtype);
  if (isFloat(x) || isFloat(y)) return rounded;
  // Only integers hold every digit of a large power, and only floats take a negative exponent.
  return Tensor.where(y.lt(0), rounded, x.pow(y.maximum(0).to(x.dtype)));
};

const Mod: Operator = ([a, b], { fmod }) => {
  if (!fmod) return a.mod(b);
  return isFloat(a) ? copysign(a.abs().mod(b.abs()), a) : a.sub(a.truncDiv(b).mul(b));
};

const Clip: Operator = ([x, low, high], { min = -LARGEST_FP32, max = LARGEST_FP32 }, { opset }) => {
  if (opset < 11) return x.clamp(min, max);
  return low || high ? x.clamp(low?.reshape([]) ?? null, high?.reshape([]) ?? null) : x;
};

/** A float outside `int4` has no defined result. The standard's tests expect 0. */
function cast(x: Tensor, dtype: DType): Tensor {
  if (dtype !== 'int4' || !isFloat(x)) return x.to(dtype);
  return Tensor.where(x.gt(-9).logicalAnd(x.lt(8)), x, 0).to(dtype);
}

const BitCast: Operator = ([x], { to }) => {
  const dtype = dtypeOf(required(to, 'to'));
  if (dtype === x.dtype) return x;
  if (dtype === 'int4' || x.dtype === 'int4') refuse('int4');
  if (widthOf(dtype) !== widthOf(x.dtype)) invalid(`${x.dtype} and ${dtype} differ in width`);
  return Tensor.fromBytes(x.toBytes(), x.shape, dtype);
};

export const elementwise: Operators = {
  Identity: ([x]) => [x],
  Cast: ([x], { to }) => cast(x, dtypeOf(required(to, 'to'))),
  CastLike: ([x, like]) => cast(x, like.dtype),
  BitCast,

  Add: ([a, b]) => a.add(b),
  Sub: ([a, b]) => a.sub(b),
  Mul: ([a, b]) => a.mul(b),
  Div: ([a, b]) => (isFloat(a) ? a.div(b) : a.truncDiv(b)),
  Mod,
  Pow,
  Sum: total,
  Mean: widened((terms) => total(terms).div(terms.length)),
  Max: (terms) => terms.reduce((a, b) => a.maximum(b)),
  Min: (terms) => terms.reduce((a, b) => a.minimum(b)),
  Clip,

  Abs: ([x]) => x.abs(),
  Neg: ([x]) => x.neg(),
  Sign: ([x]) => x.sign(),
  Ceil: ([x]) => x.ceil(),
  Floor: ([x]) => x.floor(),
  Round: ([x]) => x.round(),
  Reciprocal: ([x]) => x.reciprocal(),
  Sqrt: ([x]) => x.sqrt(),
  Exp: ([x]) => x.exp(),
  Expm1: ([x]) => x.expm1(),
  Log: ([x]) => x.log(),
  Log1p: ([x]) => x.log1p(),
  Erf: ([x]) => x.erf().to(x.dtype),
  Sin: ([x]) => x.sin(),
  Cos: ([x]) => x.cos(),
  Tan: ([x]) => x.tan(),
  Asin: ([x]) => asin(x),
  Acos: ([x]) => acos(x),
  Atan: ([x]) => atan(x),
  Sinh: ([x]) => sinh(x),
  Cosh: ([x]) => cosh(x),
  Tanh: ([x]) => x.tanh(),
  Asinh: ([x]) => asinh(x),
  Acosh: ([x]) => acosh(x),
  Atanh: ([x]) => atanh(x),

  Equal: ([a, b]) => a.eq(b),
  Less: ([a, b]) => a.lt(b),
  LessOrEqual: ([a, b]) => a.le(b),
  Greater: ([a, b]) => a.gt(b),
  GreaterOrEqual: ([a, b]) => a.ge(b),
  IsNaN: ([x]) => x.isNaN(),
  IsInf: ([x], { detect_negative = 1, detect_positive = 1 }) =>
    x.eq(detect_negative ? -Infinity : NaN).logicalOr(x.eq(detect_positive ? Infinity : NaN)),
  Where: ([condition, a, b]) => Tensor.where(condition, a, b),

  And: ([a, b]) => a.logicalAnd(b),
  Or: ([a, b]) => a.logicalOr(b),
  Xor: ([a, b]) => a.logicalXor(b),
  Not: ([x]) => x.logicalNot(),
  BitwiseAnd: ([a, b]) => a.bitwiseAnd(b),
  BitwiseOr: ([a, b]) => a.bitwiseOr(b),
  BitwiseXor: ([a, b]) => a.bitwiseXor(b),
  BitwiseNot: ([x]) => x.bitwiseNot(),
  BitShift([x, count], { direction }) {
    const shifts = { LEFT: 'shiftLeft', RIGHT: 'shiftRight' } as const;
    return x[choose(shifts, 'direction', required(direction, 'direction'))](count);
  },
};
