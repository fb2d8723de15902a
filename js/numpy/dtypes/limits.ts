// The range and precision of each dtype.
import { fail, type Tensor } from '../../core.ts';
import type { DType, DTypeName } from '../../engine/dtypes.ts';
import { numpy } from '../call.ts';
import { bitsOf, digitsOf, isInexact, isInteger, isSigned, partOf } from './kinds.ts';
import { dtypeOrTensor } from './parameters.ts';

export interface FloatInfo {
  bits: number;
  /** The gap between 1 and the next larger value. */
  eps: number;
  max: number;
  min: number;
  smallestNormal: number;
  smallestSubnormal: number;
  /** NumPy's older name for `smallestNormal`. */
  tiny: number;
  dtype: DType;
}

/** The limits are `bigint`s for the 64-bit dtypes, as their elements are. */
export interface IntegerInfo<Limit = number | bigint> {
  bits: number;
  max: Limit;
  min: Limit;
  dtype: DType;
}

// Exact in every host, which `**` on numbers need not be.
const twoTo = (power: number) => Number(1n << BigInt(power));

/** The limits of a float dtype, or of the parts of a complex one. */
export function finfo(type: DTypeName | Tensor): FloatInfo;
export function finfo(): FloatInfo {
  return numpy(
    'finfo',
    arguments,
    () => [dtypeOrTensor('type')],
    (type) => {
      if (!isInexact(type))
        fail('dtype', 'finfo', `${type} is not a float dtype; use iinfo for integers`);
      const dtype = partOf(type);
      const [bits, digits] = [bitsOf(dtype), digitsOf(dtype)];
      const topExponent = twoTo(bits - digits - 1) - 1;
      const [eps, tiny] = [2 / twoTo(digits), 2 / twoTo(topExponent)];
      const max = (2 - eps) * twoTo(topExponent);
      return {
        bits,
        eps,
        max,
        min: -max,
        smallestNormal: tiny,
        smallestSubnormal: tiny * eps,
        tiny,
        dtype,
      };
    },
  );
}

/** The limits of an integer dtype. */
export function iinfo<Type extends DTypeName | Tensor>(
  type: Type,
): IntegerInfo<
  Type extends Tensor ? number | bigint : Type extends 'int64' | 'uint64' ? bigint : number
>;
export function iinfo(): IntegerInfo {
  return numpy(
    'iinfo',
    arguments,
    () => [dtypeOrTensor('type')],
    (dtype) => {
      if (!isInteger(dtype))
        fail('dtype', 'iinfo', `${dtype} is not an integer dtype; use finfo for floats`);
      const [bits, end] = [bitsOf(dtype), 1n << BigInt(digitsOf(dtype))];
      const element = bits === 64 ? BigInt : Number;
      return { bits, max: element(end - 1n), min: element(isSigned(dtype) ? -end : 0n), dtype };
    },
  );
}
