// Public types that do not mention Tensor.
import type { Complex, DType, DTypeName, Scalar, TypedArray } from './engine/dtypes.ts';

/** A value, nested arrays of values, or a typed array. Rows may be typed arrays. */
export type TensorLike = Scalar | boolean | TypedArray | Uint8ClampedArray | readonly TensorLike[];

/** The same, where values may be complex. */
export type ComplexLike = TensorLike | Complex | readonly ComplexLike[];

/** What `toArray()` gives for a complex tensor. */
export type NestedComplex = Complex | NestedComplex[];

/** What `toArray()` gives. */
export type NestedValues = Scalar | NestedValues[];

/** The SDK's wire format. */
export interface SerializedTensor {
  /** Base64 of the row-major, little-endian elements. */
  data: string;
  shape: number[];
  dtype: DType;
}

/** A payload to read: the dtype may be in capitals. */
export interface Payload {
  readonly data: string;
  readonly shape: readonly number[];
  readonly dtype: string;
}

export interface FromOptions {
  /** The dtype, if it is not given by position. */
  dtype?: DTypeName;
  /** The shape to give the data, in place of its own. */
  shape?: readonly number[];
  /** Copies a typed array instead of aliasing it: the fast choice for data that is used often. */
  copy?: boolean;
}

/** An integer (drops the axis), `'1:5'`, `'::-1'`, a range object, `'...'`, or `null` (new axis). */
export type SliceSpec = number | string | null | { start?: number; stop?: number; step?: number };

/** An axis, which may be negative, or a list of them. */
export type Axes = number | readonly number[];

/** One width for every side, `[before, after]` for every axis, or one such pair per axis. */
export type PadWidths = number | readonly number[] | readonly (readonly number[])[];
