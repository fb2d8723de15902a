// Complex arithmetic, roots and comparisons.
#include "kernels/compare.h"
#include "kernels/complex.h"
#include "kernels/complex_parts.h"

// Defines a kernel from an expression on vectors `a` and `b`, whose parts alternate.
#define INTERLEAVED(name, size, loop, second, expression)                                          \
  SYN_VECTOR_FN(name##_vector, expression)                                                         \
  SYN_BLOCK_FN(name##_block, loop(out, a, second, size, name##_vector))                            \
  void syn_##name(const syn_map_run *run) { syn_for_blocks(run, size, name##_block); }

INTERLEAVED(add_c64, 8, syn_map_unrolled, b, wasm_f32x4_add(a, b))
INTERLEAVED(add_c128, 16, syn_map_unrolled, b, wasm_f64x2_add(a, b))
INTERLEAVED(sub_c64, 8, syn_map_unrolled, b, wasm_f32x4_sub(a, b))
INTERLEAVED(sub_c128, 16, syn_map_rolled, b, wasm_f64x2_sub(a, b))
INTERLEAVED(neg_c64, 8, syn_map_rolled, a, wasm_f32x4_neg(a))
INTERLEAVED(neg_c128, 16, syn_map_rolled, a, wasm_f64x2_neg(a))
INTERLEAVED(round_c64, 8, syn_map_rolled, a, wasm_f32x4_nearest(a))
INTERLEAVED(round_c128, 16, syn_map_rolled, a, wasm_f64x2_nearest(a))

// Both take two vectors of each operand, which fill the lanes once their parts are set apart.
SYN_INLINE void multiply_c64(char *out, const char *a, const char *b) {
  const v128_t a0 = wasm_v128_load(a), a1 = wasm_v128_load(a + SYN_VECTOR);
  const v128_t b0 = wasm_v128_load(b), b1 = wasm_v128_load(b + SYN_VECTOR);
  const syn_f32 x = (syn_f32)syn_low_words(a0, a1), u = (syn_f32)syn_low_words(b0, b1);
  const syn_f32 y = (syn_f32)wasm_i32x4_shuffle(a0, a1, 1, 3, 5, 7),
                v = (syn_f32)wasm_i32x4_shuffle(b0, b1, 1, 3, 5, 7);
  const v128_t re = (v128_t)(x * u - y * v), im = (v128_t)(x * v + y * u);
  wasm_v128_store(out, syn_zip_low(re, im, 4));
  wasm_v128_store(out + SYN_VECTOR, syn_zip_high(re, im, 4));
}

SYN_INLINE void multiply_c128(char *out, const char *a, const char *b) {
  const v128_t a0 = wasm_v128_load(a), a1 = wasm_v128_load(a + SYN_VECTOR);
  const v128_t b0 = wasm_v128_load(b), b1 = wasm_v128_load(b + SYN_VECTOR);
  const syn_f64 x = (syn_f64)syn_zip_low(a0, a1, 8), y = (syn_f64)syn_zip_high(a0, a1, 8);
  const syn_f64 u = (syn_f64)syn_zip_low(b0, b1, 8), v = (syn_f64)syn_zip_high(b0, b1, 8);
  const v128_t re = (v128_t)(x * u - y * v), im = (v128_t)(x * v + y * u);
  wasm_v128_store(out, syn_zip_low(re, im, 8));
  wasm_v128_store(out + SYN_VECTOR, syn_zip_high(re, im, 8));
}

#define PRODUCT(type, size)                                                                        \
  SYN_BLOCK_FN(mul_##type##_block, for (ptrdiff_t at = 0; at < SYN_BLOCK * (size); at += 32)       \
                                       multiply_##type(out + at, a + at, b + at))                  \
  void syn_mul_##type(const syn_map_run *run) { syn_for_blocks(run, size, mul_##type##_block); }
PRODUCT(c64, 8)
PRODUCT(c128, 16)

// Keeps the sums in a division from overflowing, and its products from losing digits.
__attribute__((noinline)) static syn_f64 scale_for_division(syn_f64 size) {
  return SYN_SELECT(size > 0x1p1000, SYN_F64(0.25),
                    SYN_SELECT(size < 0x1p-900, SYN_F64(0x1p108), SYN_F64(1)));
}

// Smith's method, which squares nothing and divides by a real number exactly as reals do.
void syn_complex_div(syn_parts *z) {
  SYN_EACH_PAIR(i) {
    // A divisor nearer the imaginary axis is turned by a quarter, and the dividend with it.
    const syn_u64 is_steep = (syn_u64)(syn_abs_f64(z[1].re[i]) < syn_abs_f64(z[1].im[i]));
    syn_f64 a = SYN_SELECT(is_steep, z->im[i], z->re[i]),
            b = SYN_SELECT(is_steep, -z->re[i], z->im[i]),
            c = SYN_SELECT(is_steep, z[1].im[i], z[1].re[i]),
            d = SYN_SELECT(is_steep, -z[1].re[i], z[1].im[i]);
    const syn_f64 above = syn_larger_part(a, b), below = syn_abs_f64(c);
    syn_f64 ratio = d / c, scale = SYN_F64(1);
    if (SYN_ANY((above + below > 0x1p1000) | (above < 0x1p-900) | (below < 0x1p-900))) {
      // Over zero, a part that scaling wiped out would give NaN.
      const syn_f64 upper = scale_for_division(syn_zero_where((syn_u64)(c == 0), above)),
                    lower = scale_for_division(below);
      a *= upper, b *= upper, c *= lower, d *= lower;
      scale = lower * syn_inverse_scale(upper);
    }
    syn_f64 divisor = c + d * ratio, re = a + b * ratio, im = b - a * ratio;
    if (SYN_ANY(ratio != ratio)) {
      // Zero divides each part, and two infinities leave zero of anything finite.
      const syn_u64 has_no_ratio = (syn_u64)((syn_abs_f64(c) == syn_abs_f64(d)) & (ratio != ratio));
      divisor = SYN_SELECT(has_no_ratio, syn_zero_where((syn_u64)(c == 0), c), divisor);
      re = SYN_SELECT(has_no_ratio, a, re), im = SYN_SELECT(has_no_ratio, b, im);
    }
    z->re[i] = re / divisor * scale, z->im[i] = im / divisor * scale;
  }
}
void syn_div_c128(const syn_map_run *run) { syn_map_parts(run, syn_complex_div, 16, 2); }

// Products of fp32 cannot leave the range of fp64, so the plain formula fails only by giving NaN.
SYN_INLINE void div_c64_block(char *out, const char *a, const char *b, const char *c) {
  (void)c;
  syn_f32 quotients[SYN_PAIRS], general[SYN_PAIRS], total = SYN_F32(0);
  SYN_EACH_PAIR(i) {
    const v128_t above = wasm_v128_load(a + i * SYN_VECTOR),
                 below = wasm_v128_load(b + i * SYN_VECTOR);
    const syn_f64 x = syn_real_parts(above), y = syn_imaginary_parts(above);
    const syn_f64 u = syn_real_parts(below), v = syn_imaginary_parts(below);
    const syn_f64 inverse = 1 / (u * u + v * v);
    total += quotients[i] =
        (syn_f32)syn_joined_parts((x * u + y * v) * inverse, (y * u - x * v) * inverse);
  }
  if (SYN_ANY(total != total)) {
    syn_map_parts(&(syn_map_run){1, (char *)general, {a, b}}, syn_complex_div, 8, 2);
    SYN_EACH_PAIR(i)
    quotients[i] = SYN_SELECT(quotients[i] == quotients[i], quotients[i], general[i]);
  }
  SYN_UNROLL SYN_EACH_PAIR(i) wasm_v128_store(out + i * SYN_VECTOR, (v128_t)quotients[i]);
}
void syn_div_c64(const syn_map_run *run) { syn_for_blocks(run, 8, div_c64_block); }

void syn_complex_reciprocal(syn_parts *z) {
  syn_parts operands[2];
  operands[1] = *z;
  SYN_EACH_PAIR(i) operands->re[i] = SYN_F64(1), operands->im[i] = SYN_F64(0);
  syn_complex_div(operands);
  *z = *operands;
}
SYN_COMPLEX_KERNELS(reciprocal, syn_complex_reciprocal, 1)

// The squares of fp32 are exact in fp64, and cannot leave its range.
SYN_INLINE void abs_c64_block(char *out, const char *a, const char *b, const char *c) {
  (void)b, (void)c;
  SYN_EACH_PAIR(i) {
    const v128_t pair = wasm_v128_load(a + i * SYN_VECTOR);
    const syn_f64 x = syn_real_parts(pair), y = syn_imaginary_parts(pair);
    syn_f64 size = syn_root(x * x + y * y);
    if (SYN_ANY(size != size)) size = syn_modulus(x, y);
    wasm_v128_store64_lane(out + 8 * i, wasm_f32x4_demote_f64x2_zero((v128_t)size), 0);
  }
}
void syn_abs_c64(const syn_map_run *run) { syn_for_blocks(run, 4, abs_c64_block); }

SYN_INLINE void abs_c128_block(char *out, const char *a, const char *b, const char *c) {
  (void)b, (void)c;
  SYN_EACH_PAIR(i) {
    const v128_t first = wasm_v128_load(a + 32 * i), second = wasm_v128_load(a + 32 * i + 16);
    wasm_v128_store(out + i * SYN_VECTOR,
                    (v128_t)syn_modulus((syn_f64)syn_zip_low(first, second, 8),
                                        (syn_f64)syn_zip_high(first, second, 8)));
  }
}
void syn_abs_c128(const syn_map_run *run) { syn_for_blocks(run, 8, abs_c128_block); }

static void sign_of(syn_parts *z) {
  SYN_EACH_PAIR(i) {
    const syn_f64 scale = syn_scale_for_squares(z->re[i], z->im[i]);
    const syn_f64 x = z->re[i] * scale, y = z->im[i] * scale, size = syn_root(x * x + y * y);
    const syn_f64 re = x / size, im = y / size;
    // Beside a part that counts for nothing, even an infinite one gives 1.
    z->re[i] =
        syn_zero_where((syn_u64)(size == 0), SYN_SELECT(im == 0, syn_with_sign(SYN_F64(1), x), re));
    z->im[i] =
        syn_zero_where((syn_u64)(size == 0), SYN_SELECT(re == 0, syn_with_sign(SYN_F64(1), y), im));
  }
}
SYN_COMPLEX_KERNELS(sign, sign_of, 1)

// The larger part comes from a sum with no cancellation, and the other from their product, y / 2.
void syn_complex_sqrt(syn_parts *z) {
  SYN_EACH_PAIR(i) {
    const syn_f64 x = z->re[i], y = z->im[i], scale = syn_scale_for_squares(x, y);
    const syn_f64 a = syn_abs_f64(x) * scale, b = y * scale;
    // Halving an exponent takes the root.
    const syn_f64 unscale =
        (syn_f64)(((syn_u64)syn_inverse_scale(scale) + (syn_u64)SYN_F64(1)) >> 1);
    const syn_f64 height = syn_abs_f64(y);
    const syn_f64 large = SYN_SELECT(syn_has_infinity(x, y), SYN_F64(INFINITY),
                                     syn_root((a + syn_root(a * a + b * b)) * 0.5) * unscale);
    const syn_f64 small =
        SYN_SELECT((large == 0) | (height == INFINITY), height, height / (large + large));
    z->re[i] = SYN_SELECT(x < 0, small, large);
    z->im[i] = syn_with_sign(SYN_SELECT(x < 0, large, small), y);
  }
}
SYN_COMPLEX_KERNELS(sqrt, syn_complex_sqrt, 1)

static void rsqrt_of(syn_parts *z) {
  syn_complex_sqrt(z);
  syn_complex_reciprocal(z);
}
SYN_COMPLEX_KERNELS(rsqrt, rsqrt_of, 1)

#define TEST(op, needs_both)                                                                       \
  void syn_##op##_c64(const syn_map_run *run) {                                                    \
    syn_test_parts(run, syn_##op##_kernels[SYN_FP32], 8, needs_both);                              \
  }                                                                                                \
  void syn_##op##_c128(const syn_map_run *run) {                                                   \
    syn_test_parts(run, syn_##op##_kernels[SYN_FP64], 16, needs_both);                             \
  }
TEST(eq, true)
TEST(ne, false)
TEST(is_nan, false)
TEST(is_finite, true)
