#include "kernels/arithmetic.h"

#include "kernels/complex.h"
#include "kernels/lanes.h"

SYN_BINARY(add_8, 1, wasm_i8x16_add(a, b))
SYN_BINARY(add_16, 2, wasm_i16x8_add(a, b))
SYN_BINARY(add_32, 4, wasm_i32x4_add(a, b))
SYN_BINARY(add_64, 8, wasm_i64x2_add(a, b))
SYN_BINARY(add_f32, 4, wasm_f32x4_add(a, b))
SYN_BINARY(add_f64, 8, wasm_f64x2_add(a, b))
syn_kernel_table syn_add_kernels = {SYN_ANY_SIGN(add), SYN_FLOATS(add), SYN_COMPLEXES(add)};

SYN_BINARY(sub_8, 1, wasm_i8x16_sub(a, b))
SYN_BINARY(sub_16, 2, wasm_i16x8_sub(a, b))
SYN_BINARY(sub_32, 4, wasm_i32x4_sub(a, b))
SYN_BINARY(sub_64, 8, wasm_i64x2_sub(a, b))
SYN_BINARY(sub_f32, 4, wasm_f32x4_sub(a, b))
SYN_BINARY(sub_f64, 8, wasm_f64x2_sub(a, b))
syn_kernel_table syn_sub_kernels = {SYN_ANY_SIGN(sub), SYN_FLOATS(sub), SYN_COMPLEXES(sub)};

SYN_BINARY(mul_8, 1, syn_mul_8(a, b))
SYN_BINARY(mul_16, 2, wasm_i16x8_mul(a, b))
SYN_BINARY(mul_32, 4, wasm_i32x4_mul(a, b))
SYN_COMPACT_BINARY(mul_64, 8, wasm_i64x2_mul(a, b))
SYN_BINARY(mul_f32, 4, wasm_f32x4_mul(a, b))
SYN_BINARY(mul_f64, 8, wasm_f64x2_mul(a, b))
syn_kernel_table syn_mul_kernels = {SYN_ANY_SIGN(mul), SYN_FLOATS(mul), SYN_COMPLEXES(mul)};

SYN_BINARY(div_f32, 4, wasm_f32x4_div(a, b))
SYN_COMPACT_BINARY(div_f64, 8, wasm_f64x2_div(a, b))
syn_kernel_table syn_div_kernels = {SYN_FLOATS(div), SYN_COMPLEXES(div)};

SYN_UNARY(sqrt_f32, 4, wasm_f32x4_sqrt(a))
SYN_COMPACT_UNARY(sqrt_f64, 8, wasm_f64x2_sqrt(a))
syn_kernel_table syn_sqrt_kernels = {SYN_FLOATS(sqrt), SYN_COMPLEXES(sqrt)};

SYN_UNARY(rsqrt_f32, 4, wasm_f32x4_div(wasm_f32x4_splat(1), wasm_f32x4_sqrt(a)))
SYN_COMPACT_UNARY(rsqrt_f64, 8, wasm_f64x2_div(wasm_f64x2_splat(1), wasm_f64x2_sqrt(a)))
syn_kernel_table syn_rsqrt_kernels = {SYN_FLOATS(rsqrt), SYN_COMPLEXES(rsqrt)};

SYN_COMPACT_UNARY(reciprocal_f32, 4, wasm_f32x4_div(wasm_f32x4_splat(1), a))
SYN_COMPACT_UNARY(reciprocal_f64, 8, wasm_f64x2_div(wasm_f64x2_splat(1), a))
syn_kernel_table syn_reciprocal_kernels = {SYN_FLOATS(reciprocal), SYN_COMPLEXES(reciprocal)};

SYN_UNARY(neg_8, 1, wasm_i8x16_neg(a))
SYN_UNARY(neg_16, 2, wasm_i16x8_neg(a))
SYN_UNARY(neg_32, 4, wasm_i32x4_neg(a))
SYN_COMPACT_UNARY(neg_64, 8, wasm_i64x2_neg(a))
SYN_UNARY(neg_f32, 4, wasm_f32x4_neg(a))
SYN_COMPACT_UNARY(neg_f64, 8, wasm_f64x2_neg(a))
syn_kernel_table syn_neg_kernels = {SYN_ANY_SIGN(neg), SYN_FLOATS(neg), SYN_COMPLEXES(neg)};

SYN_UNARY(abs_i8, 1, wasm_i8x16_abs(a))
SYN_UNARY(abs_i16, 2, wasm_i16x8_abs(a))
SYN_UNARY(abs_i32, 4, wasm_i32x4_abs(a))
SYN_COMPACT_UNARY(abs_i64, 8, wasm_i64x2_abs(a))
SYN_UNARY(abs_f32, 4, wasm_f32x4_abs(a))
SYN_COMPACT_UNARY(abs_f64, 8, wasm_f64x2_abs(a))
syn_kernel_table syn_abs_kernels = {SYN_SIGNED(abs), SYN_FLOATS(abs), SYN_COMPLEXES(abs)};

#define ZERO wasm_i32x4_splat(0)

// +0 for both zeros, and NaN for NaN.
SYN_INLINE v128_t float_sign(v128_t one, v128_t minus_one, v128_t above, v128_t below, v128_t nan) {
  return wasm_v128_or(wasm_v128_or(wasm_v128_and(one, above), wasm_v128_and(minus_one, below)),
                      nan);
}

SYN_UNARY(sign_i8, 1, wasm_i8x16_sub(wasm_i8x16_lt(a, ZERO), wasm_i8x16_gt(a, ZERO)))
SYN_UNARY(sign_u8, 1, wasm_u8x16_min(a, wasm_i8x16_splat(1)))
SYN_COMPACT_UNARY(sign_i32, 4, wasm_i32x4_sub(wasm_i32x4_lt(a, ZERO), wasm_i32x4_gt(a, ZERO)))
SYN_COMPACT_UNARY(sign_u32, 4, wasm_u32x4_min(a, wasm_i32x4_splat(1)))
SYN_COMPACT_UNARY(sign_i64, 8, wasm_i64x2_sub(wasm_i64x2_lt(a, ZERO), wasm_i64x2_gt(a, ZERO)))
SYN_COMPACT_UNARY(sign_u64, 8, wasm_i64x2_neg(wasm_i64x2_ne(a, ZERO)))
SYN_COMPACT_UNARY(sign_f32, 4,
                  float_sign(wasm_f32x4_splat(1), wasm_f32x4_splat(-1), wasm_f32x4_gt(a, ZERO),
                             wasm_f32x4_lt(a, ZERO), wasm_f32x4_ne(a, a)))
SYN_COMPACT_UNARY(sign_f64, 8,
                  float_sign(wasm_f64x2_splat(1), wasm_f64x2_splat(-1), wasm_f64x2_gt(a, ZERO),
                             wasm_f64x2_lt(a, ZERO), wasm_f64x2_ne(a, a)))
syn_kernel_table syn_sign_kernels = {
    SYN_WIDE_INTEGERS(sign), SYN_FLOATS(sign),
    SYN_COMPLEXES(sign), [SYN_INT8] = sign_i8, [SYN_UINT8] = sign_u8};

#define ROUNDING(name, instruction, ...)                                                           \
  SYN_UNARY(name##_f32, 4, wasm_f32x4_##instruction(a))                                            \
  SYN_COMPACT_UNARY(name##_f64, 8, wasm_f64x2_##instruction(a))                                    \
  syn_kernel_table syn_##name##_kernels = {SYN_FLOATS(name), __VA_ARGS__};
ROUNDING(floor, floor, )
ROUNDING(ceil, ceil, )
ROUNDING(round, nearest, SYN_COMPLEXES(round))
ROUNDING(trunc, trunc, )

// Square and multiply, for as long as some lane has bits of its exponent left.
SYN_INLINE v128_t power(v128_t base, v128_t exponent, ptrdiff_t size, syn_vector_fn *multiply) {
  const v128_t one = size == 4 ? wasm_i32x4_splat(1) : wasm_i64x2_splat(1);
  v128_t result = one;
  while (wasm_v128_any_true(exponent)) {
    const v128_t bit = wasm_v128_and(exponent, one);
    const v128_t is_odd = size == 4 ? wasm_i32x4_neg(bit) : wasm_i64x2_neg(bit);
    result = multiply(result, wasm_v128_bitselect(base, one, is_odd));
    base = multiply(base, base);
    exponent = size == 4 ? wasm_u32x4_shr(exponent, 1) : wasm_u64x2_shr(exponent, 1);
  }
  return result;
}

SYN_COMPACT_BINARY(pow_32, 4, power(a, b, 4, mul_32_vector))
SYN_COMPACT_BINARY(pow_64, 8, power(a, b, 8, mul_64_vector))
syn_kernel_table syn_integer_pow_kernels = {
    [SYN_INT32] = pow_32, [SYN_UINT32] = pow_32, [SYN_INT64] = pow_64, [SYN_UINT64] = pow_64};
