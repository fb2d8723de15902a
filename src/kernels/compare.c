#include "kernels/compare.h"

#include "kernels/complex.h"
#include "kernels/lanes.h"

#define EQUALITY(op)                                                                               \
  SYN_BINARY_TEST(op##_8, 1, wasm_i8x16_##op(a, b))                                                \
  SYN_BINARY_TEST(op##_16, 2, wasm_i16x8_##op(a, b))                                               \
  SYN_BINARY_TEST(op##_32, 4, wasm_i32x4_##op(a, b))                                               \
  SYN_BINARY_TEST(op##_64, 8, wasm_i64x2_##op(a, b))                                               \
  SYN_BINARY_TEST(op##_f32, 4, wasm_f32x4_##op(a, b))                                              \
  SYN_BINARY_TEST(op##_f64, 8, wasm_f64x2_##op(a, b))                                              \
  syn_kernel_table syn_##op##_kernels = {SYN_ANY_SIGN(op), SYN_FLOATS(op), SYN_COMPLEXES(op)};
EQUALITY(eq)
EQUALITY(ne)

// Kernels `name`_i8 to `name`_u32, of kind KERNEL, from one instruction.
#define SMALL_INTEGERS(KERNEL, name, op)                                                           \
  KERNEL(name##_i8, 1, wasm_i8x16_##op(a, b))                                                      \
  KERNEL(name##_u8, 1, wasm_u8x16_##op(a, b))                                                      \
  KERNEL(name##_i16, 2, wasm_i16x8_##op(a, b))                                                     \
  KERNEL(name##_u16, 2, wasm_u16x8_##op(a, b))                                                     \
  KERNEL(name##_i32, 4, wasm_i32x4_##op(a, b))                                                     \
  KERNEL(name##_u32, 4, wasm_u32x4_##op(a, b))

#define ORDER(op, on_u64)                                                                          \
  SMALL_INTEGERS(SYN_BINARY_TEST, op, op)                                                          \
  SYN_BINARY_TEST(op##_i64, 8, wasm_i64x2_##op(a, b))                                              \
  SYN_BINARY_TEST(op##_u64, 8, on_u64)                                                             \
  SYN_BINARY_TEST(op##_f32, 4, wasm_f32x4_##op(a, b))                                              \
  SYN_BINARY_TEST(op##_f64, 8, wasm_f64x2_##op(a, b))                                              \
  syn_kernel_table syn_##op##_kernels = {SYN_SIGNED(op), SYN_UNSIGNED(op), SYN_FLOATS(op)};
ORDER(lt, syn_lt_u64(a, b))
ORDER(le, wasm_v128_not(syn_lt_u64(b, a)))

SYN_UNARY_TEST(is_nan_f32, 4, wasm_f32x4_ne(a, a))
SYN_UNARY_TEST(is_nan_f64, 8, wasm_f64x2_ne(a, a))
syn_kernel_table syn_is_nan_kernels = {SYN_FLOATS(is_nan), SYN_COMPLEXES(is_nan)};

SYN_UNARY_TEST(is_finite_f32, 4, wasm_f32x4_eq(wasm_f32x4_sub(a, a), wasm_f32x4_splat(0)))
SYN_UNARY_TEST(is_finite_f64, 8, wasm_f64x2_eq(wasm_f64x2_sub(a, a), wasm_f64x2_splat(0)))
syn_kernel_table syn_is_finite_kernels = {SYN_FLOATS(is_finite), SYN_COMPLEXES(is_finite)};

#define EXTREME(name, op)                                                                          \
  SMALL_INTEGERS(SYN_BINARY, name, op)                                                             \
  SYN_COMPACT_BINARY(name##_i64, 8, syn_##op##_i64(a, b))                                          \
  SYN_COMPACT_BINARY(name##_u64, 8, syn_##op##_u64(a, b))                                          \
  SYN_BINARY(name##_f32, 4, syn_##op##_f32(a, b))                                                  \
  SYN_COMPACT_BINARY(name##_f64, 8, syn_##op##_f64(a, b))                                          \
  syn_kernel_table syn_##name##_kernels = {SYN_SIGNED(name), SYN_UNSIGNED(name), SYN_FLOATS(name)};
EXTREME(minimum, min)
EXTREME(maximum, max)

SYN_INLINE void clamp_block(char *out, const char *a, const char *low, const char *high,
                            ptrdiff_t size, syn_vector_fn *max, syn_vector_fn *min) {
  for (ptrdiff_t at = 0; at < size * SYN_VECTOR; at += SYN_VECTOR) {
    const v128_t raised = max(wasm_v128_load(a + at), wasm_v128_load(low + at));
    wasm_v128_store(out + at, min(raised, wasm_v128_load(high + at)));
  }
}

#define CLAMP(type, size)                                                                          \
  SYN_BLOCK_KERNEL(                                                                                \
      clamp_##type, size,                                                                          \
      clamp_block(out, a, b, c, size, maximum_##type##_vector, minimum_##type##_vector))
CLAMP(i8, 1)
CLAMP(u8, 1)
CLAMP(i32, 4)
CLAMP(u32, 4)
CLAMP(i64, 8)
CLAMP(u64, 8)
CLAMP(f32, 4)
CLAMP(f64, 8)
syn_kernel_table syn_clamp_kernels = {
    SYN_WIDE_INTEGERS(clamp), SYN_FLOATS(clamp), [SYN_INT8] = clamp_i8, [SYN_UINT8] = clamp_u8};

// Zipping a mask with itself doubles the width of its lanes.
SYN_INLINE void where_block(char *out, const char *mask, const char *a, const char *b,
                            ptrdiff_t size) {
  v128_t masks[8] = {wasm_i8x16_neg(wasm_v128_load(mask))};
  SYN_UNROLL for (ptrdiff_t width = 1; width < size; width *= 2) {
    SYN_UNROLL for (ptrdiff_t i = 3; i >= 0; i--) {
      if (i >= width) continue;
      masks[2 * i + 1] = syn_zip_high(masks[i], masks[i], width);
      masks[2 * i] = syn_zip_low(masks[i], masks[i], width);
    }
  }
  SYN_UNROLL for (ptrdiff_t i = 0; i < size; i++) {
    const ptrdiff_t at = i * SYN_VECTOR;
    wasm_v128_store(out + at,
                    wasm_v128_bitselect(wasm_v128_load(a + at), wasm_v128_load(b + at), masks[i]));
  }
}

SYN_BLOCK_KERNEL(where_8, 1, where_block(out, a, b, c, 1))
SYN_BLOCK_KERNEL(where_16, 2, where_block(out, a, b, c, 2))
SYN_BLOCK_KERNEL(where_32, 4, where_block(out, a, b, c, 4))
SYN_BLOCK_KERNEL(where_64, 8, where_block(out, a, b, c, 8))
SYN_BLOCK_KERNEL(
    where_128, 16, for (ptrdiff_t i = 0; i < SYN_BLOCK; i++) {
      wasm_v128_store(out + i * SYN_VECTOR, wasm_v128_load((a[i] ? b : c) + i * SYN_VECTOR));
    })
syn_kernel_table syn_where_kernels = {
    SYN_ANY_SIGN(where),   [SYN_BOOL] = where_8,       [SYN_INT4] = where_8,
    [SYN_FP16] = where_16, [SYN_BF16] = where_16,      [SYN_FP32] = where_32,
    [SYN_FP64] = where_64, [SYN_COMPLEX64] = where_64, [SYN_COMPLEX128] = where_128};

SYN_INLINE void tolerance_block(char *out, const char *a, const char *b, const char *c) {
  for (ptrdiff_t at = 0; at < 8 * SYN_VECTOR; at += SYN_VECTOR) {
    const v128_t scaled =
        wasm_f64x2_mul(wasm_f64x2_abs(wasm_v128_load(a + at)), wasm_v128_load(b + at));
    wasm_v128_store(out + at, wasm_f64x2_add(scaled, wasm_v128_load(c + at)));
  }
}

SYN_INLINE void is_close_block(char *out, const char *a, const char *b, const char *c) {
  for (ptrdiff_t i = 0; i < 8; i++) {
    const v128_t x = wasm_v128_load(a + i * SYN_VECTOR), y = wasm_v128_load(b + i * SYN_VECTOR);
    const v128_t near =
        wasm_f64x2_le(wasm_f64x2_abs(wasm_f64x2_sub(x, y)), wasm_v128_load(c + i * SYN_VECTOR));
    const v128_t close =
        wasm_v128_or(wasm_v128_and(near, is_finite_f64_vector(y, y)), wasm_f64x2_eq(x, y));
    const v128_t bools = wasm_i8x16_swizzle(wasm_i8x16_abs(close), wasm_i16x8_splat(0x0800));
    wasm_v128_store16_lane(out + 2 * i, bools, 0);
  }
}

static void tolerance(const syn_map_run *run) { syn_for_blocks(run, 8, tolerance_block); }
static void is_close(const syn_map_run *run) { syn_for_blocks(run, 1, is_close_block); }
syn_map_kernel *const syn_tolerance_kernel = tolerance, *const syn_is_close_kernel = is_close;
