// What a dtype's name says about it.
import type { DType } from '../../engine/dtypes.ts';

export const isComplex = (dtype: DType) => dtype.startsWith('complex');
export const isHalf = (dtype: DType) => dtype === 'fp16' || dtype === 'bf16';
export const isDouble = (dtype: DType) => dtype === 'fp64' || dtype === 'complex128';
export const isRealFloat = (dtype: DType) => dtype.startsWith('fp') || dtype === 'bf16';
export const isInexact = (dtype: DType) => isRealFloat(dtype) || isComplex(dtype);
export const isSigned = (dtype: DType) => dtype.startsWith('int');
export const isUnsigned = (dtype: DType) => dtype.startsWith('uint');
export const isInteger = (dtype: DType) => isSigned(dtype) || isUnsigned(dtype);

export const bitsOf = (dtype: DType) => Number(/\d+/.exec(dtype) ?? 1);

/** The dtype of a complex number's parts. Any other stays as it is. */
export const partOf = (dtype: DType): DType =>
  dtype === 'complex64' ? 'fp32' : dtype === 'complex128' ? 'fp64' : dtype;

/** The binary digits of an integer without its sign, or of a float's significand. */
export function digitsOf(dtype: DType): number {
  const floats: Partial<Record<DType, number>> = { fp64: 53, fp32: 24, fp16: 11, bf16: 8 };
  return floats[partOf(dtype)] ?? bitsOf(dtype) - +isSigned(dtype);
}

/** The dtype that arithmetic on a float runs in. */
export const laneDtype = (dtype: DType): DType => (isHalf(dtype) ? 'fp32' : dtype);

/** The same for any dtype. Integers become `fp64`, so that their differences are exact. */
export const floatToComputeIn = (dtype: DType): DType =>
  isInexact(dtype) ? laneDtype(dtype) : 'fp64';
