// ONNX's numbers for element types.
import { DTYPE_NAMES, WIDTHS } from '../core.ts';
import type { DType } from '../engine/dtypes.ts';
import { refuse } from './refuse.ts';

// biome-ignore format: in the order of TensorProto.DataType
const NAMES = [
  'undefined', 'fp32', 'uint8', 'int8', 'uint16', 'int16', 'int32', 'int64', 'STRING', 'bool', 'fp16',
  'fp64', 'uint32', 'uint64', 'complex64', 'complex128', 'bf16', 'FLOAT8E4M3FN', 'FLOAT8E4M3FNUZ',
  'FLOAT8E5M2', 'FLOAT8E5M2FNUZ', 'UINT4', 'int4', 'FLOAT4E2M1', 'FLOAT8E8M0', 'UINT2', 'INT2',
];

/** Ours are in lower case. */
export const hasDtype = (code: number): boolean => code > 0 && /^[a-z]/.test(NAMES[code] ?? '');

export const nameOfType = (code: number): string => `the data type ${NAMES[code] ?? code}`;

export const dtypeOf = (code: number): DType =>
  hasDtype(code) ? (NAMES[code] as DType) : refuse(nameOfType(code));

/** The bytes of an element. */
export const widthOf = (dtype: DType): number => WIDTHS[DTYPE_NAMES.indexOf(dtype)];
