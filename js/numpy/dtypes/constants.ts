// The standard's constants. A dtype's is the name that `tensor.dtype` reads, so `===` compares them.

/** The base of natural logarithms. */
export const e = Math.E;

/** A circle's circumference over its diameter. */
export const pi = Math.PI;

/** Positive infinity. */
export const inf = Infinity;

/** Not a number. */
export const nan = NaN;

/** In an index, adds an axis of size 1. */
export const newaxis = null;

/** The version of the Array API standard that these functions follow. */
export const arrayApiVersion = '2025.12';

/** Booleans. */
export const bool = 'bool';
/** Signed integers of 8 bits. */
export const int8 = 'int8';
/** Signed integers of 16 bits. */
export const int16 = 'int16';
/** Signed integers of 32 bits. */
export const int32 = 'int32';
/** Signed integers of 64 bits. */
export const int64 = 'int64';
/** Unsigned integers of 8 bits. */
export const uint8 = 'uint8';
/** Unsigned integers of 16 bits. */
export const uint16 = 'uint16';
/** Unsigned integers of 32 bits. */
export const uint32 = 'uint32';
/** Unsigned integers of 64 bits. */
export const uint64 = 'uint64';
/** Floats of 16 bits. */
export const float16 = 'fp16';
/** Floats of 32 bits. */
export const float32 = 'fp32';
/** Floats of 64 bits. */
export const float64 = 'fp64';
/** Complex numbers with two parts of 32 bits. */
export const complex64 = 'complex64';
/** Complex numbers with two parts of 64 bits. */
export const complex128 = 'complex128';
