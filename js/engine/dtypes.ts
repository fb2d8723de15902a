import { Dtype } from './abi.ts';
import { fail, show } from './errors.ts';

/** The name of an element type. */
export type DType = keyof typeof Dtype;

/** NumPy's names for the float dtypes, with ours. */
interface Spellings {
  float64: 'fp64';
  float32: 'fp32';
  float16: 'fp16';
  bfloat16: 'bf16';
}

/** A dtype by our name, or by NumPy's. */
export type DTypeName = DType | keyof Spellings;

/** A dtype as an argument: its name, alone or in an object. */
export type DTypeLike<Name extends DTypeName = DTypeName> = Name | { dtype: Name };

/** @internal The engine's number for a dtype. */
export type Code = (typeof Dtype)[DType];

/** The arrays that hold a tensor's elements. */
export type TypedArray =
  | Float64Array
  | Float32Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array;

/** An array on an `ArrayBuffer` of its own, which `Blob` and `Response` take. */
export type Copy<Kind extends TypedArray> = ReturnType<Kind['slice']>;

interface Readings {
  bool: Uint8Array;
  int4: Int8Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  fp16: Float32Array;
  bf16: Float32Array;
  fp32: Float32Array;
  fp64: Float64Array;
  complex64: Float32Array;
  complex128: Float64Array;
}

/** The array that a dtype's elements are read as. */
export type ArrayOf<Name extends DTypeName> = Copy<
  Readings[Name extends keyof Spellings ? Spellings[Name] : Name]
>;

/** One element: a `bigint` for `int64` and `uint64`, and a `number` otherwise. */
export type Scalar = number | bigint;

/** An element of `complex64` or `complex128`. */
export interface Complex {
  re: number;
  im: number;
}

/** @internal What an element of any dtype reads as. */
export type Element = Scalar | Complex;

interface ArrayType {
  new (length: number): TypedArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

// The array that holds each dtype's bits, and the dtype that users see it as where that differs.
const TRAITS: Record<DType, [bits: ArrayType, seenAs?: DType]> = {
  bool: [Uint8Array, 'uint8'],
  int4: [Int8Array, 'int8'],
  int8: [Int8Array],
  int16: [Int16Array],
  int32: [Int32Array],
  int64: [BigInt64Array],
  uint8: [Uint8Array],
  uint16: [Uint16Array],
  uint32: [Uint32Array],
  uint64: [BigUint64Array],
  fp16: [Uint16Array, 'fp32'],
  bf16: [Uint16Array, 'fp32'],
  fp32: [Float32Array],
  fp64: [Float64Array],
  complex64: [Float32Array],
  complex128: [Float64Array],
};

/** @internal All by code. */
export const NAMES = Object.keys(Dtype) as DType[];
/** @internal */
export const ARRAYS = NAMES.map((name) => TRAITS[name][0]);
/** @internal How many items of its array an element takes. */
export const PARTS = NAMES.map((name) => (isComplexDtype(Dtype[name]) ? 2 : 1));
/** @internal */
export const WIDTHS = ARRAYS.map((type, code) => type.BYTES_PER_ELEMENT * PARTS[code]);
/** @internal */
export const SEEN_AS = NAMES.map((name) => Dtype[TRAITS[name][1] ?? name]);

const SPELLINGS: Spellings = {
  float64: 'fp64',
  float32: 'fp32',
  float16: 'fp16',
  bfloat16: 'bf16',
};
const CODES = new Map<unknown, Code>(Object.entries(Dtype));
for (const [spelling, name] of Object.entries(SPELLINGS)) CODES.set(spelling, Dtype[name as DType]);

// By tag, because `instanceof` refuses arrays from another realm.
const BY_TAG = new Map<string, Code>([
  ...NAMES.filter((name) => !TRAITS[name][1] && !isComplexDtype(Dtype[name])).map(
    (name): [string, Code] => [new TRAITS[name][0](0)[Symbol.toStringTag], Dtype[name]],
  ),
  ['Uint8ClampedArray', Dtype.uint8],
  ['Float16Array', Dtype.fp16],
]);

/** @internal */
export function codeOf(op: string, dtype: unknown): Code {
  return (
    CODES.get(dtype) ??
    fail('dtype', op, `unknown dtype ${show(dtype)}; use one of ${NAMES.join(', ')}`)
  );
}

/** @internal The dtype of a typed array's elements, or undefined for any other value. */
export function codeOfArray(value: unknown): Code | undefined {
  return ArrayBuffer.isView(value)
    ? BY_TAG.get((value as TypedArray)[Symbol.toStringTag])
    : undefined;
}

/** @internal */
export function isComplexDtype(dtype: Code): boolean {
  return dtype >= Dtype.complex64;
}

/** @internal The dtype of each part of a complex dtype. Any other is its own. */
export function partOf(dtype: Code): Code {
  return isComplexDtype(dtype) ? ((dtype - Dtype.complex64 + Dtype.fp32) as Code) : dtype;
}

/** @internal */
export function holdsBigints(dtype: Code): boolean {
  return dtype === Dtype.int64 || dtype === Dtype.uint64;
}

/** @internal */
export function newArray(op: string, dtype: Code, length: number): TypedArray {
  try {
    return new ARRAYS[dtype](length * PARTS[dtype]);
  } catch (cause) {
    return fail(
      'memory',
      op,
      `out of memory: cannot allocate ${length * WIDTHS[dtype]} bytes`,
      cause,
    );
  }
}

/** @internal The same memory as elements of `dtype`. */
export function viewAs(dtype: Code, array: ArrayBufferView): TypedArray {
  const type = ARRAYS[dtype];
  return new type(array.buffer, array.byteOffset, array.byteLength / type.BYTES_PER_ELEMENT);
}

/** @internal */
export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}
