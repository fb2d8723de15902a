// What complex kernels are made from. A function is written once, on a block whose real and
// imaginary parts lie apart in fp64, and complex64 is widened into that.
#pragma once

#include "kernels/map.h"
#include "kernels/reals.h"
#include <math.h>

#define SYN_PAIRS (SYN_BLOCK / 2)
#define SYN_EACH_PAIR(i) for (ptrdiff_t i = 0; i < SYN_PAIRS; i++)

typedef struct syn_parts {
  syn_f64 re[SYN_PAIRS], im[SYN_PAIRS];
} syn_parts;

// `z` holds a block of each operand, and the result replaces the first.
typedef void syn_parts_fn(syn_parts *z);

// `size` is the bytes of an element.
void syn_map_parts(const syn_map_run *run, syn_parts_fn *function, ptrdiff_t size, int operands);

// Defines the kernels syn_`op`_c64 and syn_`op`_c128.
#define SYN_COMPLEX_KERNELS(op, function, operands)                                                \
  void syn_##op##_c64(const syn_map_run *run) { syn_map_parts(run, function, 8, operands); }       \
  void syn_##op##_c128(const syn_map_run *run) { syn_map_parts(run, function, 16, operands); }

// Writes whether a real kernel's test holds for both parts, or else for either.
void syn_test_parts(const syn_map_run *run, syn_map_kernel *test, ptrdiff_t size, bool needs_both);

// Runs a table's fp64 kernel on one block. `b` is NULL for a unary one.
void syn_map_reals(syn_kernel_table kernels, syn_f64 *out, const syn_f64 *a, const syn_f64 *b);

// Exchanging the parts before and after turns sinh into sin, asin into asinh, and so on.
void syn_swap_parts(syn_parts *z);

syn_parts_fn syn_complex_div, syn_complex_reciprocal, syn_complex_sqrt, syn_complex_exp,
    syn_complex_log, syn_complex_sinh, syn_complex_cosh;

// The logarithm to the base whose natural logarithm is given.
void syn_complex_log_in(syn_parts *z, double log_of_base);

// Infinite if either is, even beside a NaN.
syn_f64 syn_modulus(syn_f64 x, syn_f64 y);

// These three take a pair of complex64 apart into fp64, and put one together.
SYN_INLINE syn_f64 syn_real_parts(v128_t pair) { return syn_low_f64(syn_low_words(pair, pair)); }
SYN_INLINE syn_f64 syn_imaginary_parts(v128_t pair) {
  return syn_low_f64(wasm_i32x4_shuffle(pair, pair, 1, 3, 1, 3));
}
SYN_INLINE v128_t syn_joined_parts(syn_f64 re, syn_f64 im) {
  return syn_zip_low(wasm_f32x4_demote_f64x2_zero((v128_t)re),
                     wasm_f32x4_demote_f64x2_zero((v128_t)im), 4);
}

SYN_INLINE syn_f64 syn_root(syn_f64 x) { return (syn_f64)wasm_f64x2_sqrt((v128_t)x); }

SYN_INLINE syn_f64 syn_sign_bit(syn_f64 x) { return SYN_XOR(x, syn_abs_f64(x)); }

SYN_INLINE syn_f64 syn_with_sign(syn_f64 size, syn_f64 of) {
  return SYN_XOR(syn_abs_f64(size), syn_sign_bit(of));
}

SYN_INLINE syn_f64 syn_zero_where(syn_u64 mask, syn_f64 x) { return (syn_f64)((syn_u64)x & ~mask); }

SYN_INLINE syn_f64 syn_larger_part(syn_f64 x, syn_f64 y) {
  return (syn_f64)wasm_f64x2_pmax((v128_t)syn_abs_f64(x), (v128_t)syn_abs_f64(y));
}

SYN_INLINE syn_u64 syn_has_infinity(syn_f64 x, syn_f64 y) {
  return (syn_u64)((syn_abs_f64(x) == INFINITY) | (syn_abs_f64(y) == INFINITY));
}

// 2^600, 1 or 2^-600: a factor after which the sum of the parts' squares is a normal number.
SYN_INLINE syn_f64 syn_scale_for_squares(syn_f64 x, syn_f64 y) {
  const syn_f64 size = syn_larger_part(x, y);
  return SYN_SELECT(size > 0x1p500, SYN_F64(0x1p-600),
                    SYN_SELECT(size < 0x1p-500, SYN_F64(0x1p600), SYN_F64(1)));
}

// For a power of two, without a division.
SYN_INLINE syn_f64 syn_inverse_scale(syn_f64 scale) {
  return (syn_f64)((syn_u64)SYN_F64(0x1p1023) - (syn_u64)scale);
}
