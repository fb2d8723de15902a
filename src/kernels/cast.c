#include "kernels/cast.h"

#include "base/dtype.h"
#include "base/half.h"

typedef v128_t load_fn(const char *source);

// Builds each output vector from the `in_size / out_size` vectors' worth of input behind it.
SYN_INLINE void convert_block(char *out, const char *in, ptrdiff_t out_size, ptrdiff_t in_size,
                              load_fn *load) {
  SYN_UNROLL for (ptrdiff_t i = 0; i < out_size; i++) {
    wasm_v128_store(out + i * SYN_VECTOR, load(in + i * SYN_VECTOR * in_size / out_size));
  }
}

// Defines kernel `name` from an expression for one output vector, read from address `p`.
#define CAST(name, in_size, out_size, expression)                                                  \
  SYN_INLINE v128_t name##_load(const char *p) { return expression; }                              \
  SYN_BLOCK_KERNEL(name, out_size, convert_block(out, a, out_size, in_size, name##_load))

SYN_INLINE v128_t at(const char *p, ptrdiff_t vector) {
  return wasm_v128_load(p + vector * SYN_VECTOR);
}

SYN_INLINE v128_t low_bytes(v128_t a, v128_t b) {
  const v128_t low = wasm_i16x8_splat(0xff);
  return wasm_u8x16_narrow_i16x8(wasm_v128_and(a, low), wasm_v128_and(b, low));
}

SYN_INLINE v128_t low_shorts(v128_t a, v128_t b) {
  const v128_t low = wasm_i32x4_splat(0xffff);
  return wasm_u16x8_narrow_i32x4(wasm_v128_and(a, low), wasm_v128_and(b, low));
}

SYN_INLINE v128_t load_i8x4(const char *p) {
  return wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(wasm_v128_load32_zero(p)));
}

SYN_INLINE v128_t load_u8x4(const char *p) {
  return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(p)));
}

CAST(i8_to_16, 1, 2, wasm_i16x8_load8x8(p))
CAST(u8_to_16, 1, 2, wasm_u16x8_load8x8(p))
CAST(i8_to_32, 1, 4, load_i8x4(p))
CAST(u8_to_32, 1, 4, load_u8x4(p))
CAST(i16_to_32, 2, 4, wasm_i32x4_load16x4(p))
CAST(u16_to_32, 2, 4, wasm_u32x4_load16x4(p))
CAST(i32_to_64, 4, 8, wasm_i64x2_load32x2(p))
CAST(u32_to_64, 4, 8, wasm_u64x2_load32x2(p))
CAST(narrow_64_to_32, 8, 4, syn_low_words(at(p, 0), at(p, 1)))
CAST(narrow_32_to_16, 4, 2, low_shorts(at(p, 0), at(p, 1)))
CAST(narrow_32_to_8, 4, 1,
     low_bytes(low_shorts(at(p, 0), at(p, 1)), low_shorts(at(p, 2), at(p, 3))))
CAST(narrow_16_to_8, 2, 1, low_bytes(at(p, 0), at(p, 1)))
SYN_UNARY(narrow_8_to_4, 1, wasm_i8x16_shr(wasm_i8x16_shl(a, 4), 4))

SYN_UNARY_TEST(nonzero_8, 1, wasm_i8x16_ne(a, wasm_i8x16_splat(0)))
SYN_UNARY_TEST(nonzero_16, 2, wasm_i16x8_ne(a, wasm_i16x8_splat(0)))
SYN_UNARY_TEST(nonzero_32, 4, wasm_i32x4_ne(a, wasm_i32x4_splat(0)))
SYN_UNARY_TEST(nonzero_64, 8, wasm_i64x2_ne(a, wasm_i64x2_splat(0)))
SYN_UNARY_TEST(nonzero_half, 2, wasm_i16x8_ne(wasm_i16x8_shl(a, 1), wasm_i16x8_splat(0)))
SYN_UNARY_TEST(nonzero_f32, 4, wasm_f32x4_ne(a, wasm_f32x4_splat(0)))
SYN_UNARY_TEST(nonzero_f64, 8, wasm_f64x2_ne(a, wasm_f64x2_splat(0)))
static syn_kernel_table nonzero = {SYN_ANY_SIGN(nonzero),
                                   SYN_FLOATS(nonzero), [SYN_INT4] = nonzero_8,
                                   [SYN_FP16] = nonzero_half, [SYN_BF16] = nonzero_half};

CAST(i8_to_f32, 1, 4, wasm_f32x4_convert_i32x4(load_i8x4(p)))
CAST(u8_to_f32, 1, 4, wasm_f32x4_convert_i32x4(load_u8x4(p)))
CAST(i32_to_f32, 4, 4, wasm_f32x4_convert_i32x4(at(p, 0)))
CAST(u32_to_f32, 4, 4, wasm_f32x4_convert_u32x4(at(p, 0)))
CAST(i32_to_f64, 4, 8, wasm_f64x2_convert_low_i32x4(wasm_v128_load64_zero(p)))
CAST(u32_to_f64, 4, 8, wasm_f64x2_convert_low_u32x4(wasm_v128_load64_zero(p)))
SYN_SCALAR_UNARY(i64_to_f32, float, int64_t, x)
SYN_SCALAR_UNARY(u64_to_f32, float, uint64_t, x)
SYN_SCALAR_UNARY(i64_to_f64, double, int64_t, x)
SYN_SCALAR_UNARY(u64_to_f64, double, uint64_t, x)

// Where fp64 would round, folds the low bits into one, so that rounding again to bf16 is right.
SYN_INLINE uint64_t fold_low_bits(uint64_t x, bool is_large) {
  return is_large ? (x | ((x & 0x7ff) + 0x7ff)) & ~0x7ffULL : x;
}

SYN_SCALAR_UNARY(i64_to_odd_f64, double, uint64_t,
                 (int64_t)fold_low_bits(x, (x + (1ULL << 53)) >> 54))
SYN_SCALAR_UNARY(u64_to_odd_f64, double, uint64_t, fold_low_bits(x, x >> 53))

SYN_INLINE v128_t demote(v128_t a, v128_t b) {
  return syn_zip_low(wasm_f32x4_demote_f64x2_zero(a), wasm_f32x4_demote_f64x2_zero(b), 8);
}

// Keeps 13 bits and folds the rest into the last of them. That is exact in fp32, down to bf16's
// subnormals, and rounds to a half as the original would.
SYN_INLINE v128_t round_to_odd(v128_t x) {
  const v128_t dropped = wasm_i64x2_splat((1LL << 40) - 1);
  return wasm_v128_andnot(wasm_v128_or(x, wasm_i64x2_add(wasm_v128_and(x, dropped), dropped)),
                          dropped);
}

CAST(f32_to_f64, 4, 8, wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(p)))
CAST(f64_to_f32, 8, 4, demote(at(p, 0), at(p, 1)))
CAST(f64_to_odd_f32, 8, 4, demote(round_to_odd(at(p, 0)), round_to_odd(at(p, 1))))
CAST(f16_to_f32, 2, 4, syn_f16_to_f32(wasm_u32x4_load16x4(p)))
CAST(bf16_to_f32, 2, 4, syn_bf16_to_f32(wasm_u32x4_load16x4(p)))
CAST(f32_to_f16, 4, 2, wasm_u16x8_narrow_i32x4(syn_f32_to_f16(at(p, 0)), syn_f32_to_f16(at(p, 1))))
CAST(f32_to_bf16, 4, 2,
     wasm_u16x8_narrow_i32x4(syn_f32_to_bf16(at(p, 0)), syn_f32_to_bf16(at(p, 1))))

// Truncates, and keeps the low 64 bits. NaN and infinities shift out to 0.
static uint64_t wrap(double x) {
  if (x > -0x1p63 && x < 0x1p63) return (uint64_t)(int64_t)x;
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  const uint64_t shift = (bits >> 52 & 0x7ff) - 1075;
  const uint64_t magnitude = shift < 64 ? ((bits & ((1ULL << 52) - 1)) | 1ULL << 52) << shift : 0;
  return x < 0 ? 0 - magnitude : magnitude;
}

SYN_SCALAR_UNARY(f64_to_64, uint64_t, double, wrap(x))

// Adding 1.5 * 2^52 leaves a whole number's two's complement in the low bits.
SYN_INLINE v128_t wrap_f64(v128_t x) {
  const v128_t whole = wasm_f64x2_trunc(x);
  const v128_t high = wasm_f64x2_trunc(wasm_f64x2_mul(whole, wasm_f64x2_splat(0x1p-32)));
  const v128_t low = wasm_f64x2_sub(whole, wasm_f64x2_mul(high, wasm_f64x2_splat(0x1p32)));
  return wasm_v128_and(wasm_f64x2_add(low, wasm_f64x2_splat(0x1.8p52)), wasm_f64x2_eq(low, low));
}

CAST(f64_to_32, 8, 4, syn_low_words(wrap_f64(at(p, 0)), wrap_f64(at(p, 1))))

static void wrap_large_f32(char *out, const char *in) {
  for (ptrdiff_t i = 0; i < SYN_BLOCK * 4; i += SYN_VECTOR) {
    const v128_t x = wasm_v128_load(in + i);
    const v128_t low = wrap_f64(wasm_f64x2_promote_low_f32x4(x));
    const v128_t high = wrap_f64(wasm_f64x2_promote_low_f32x4(syn_high_half(x)));
    wasm_v128_store(out + i, syn_low_words(low, high));
  }
}

// Below 2^22, the usual case, one addition does what wasm's saturating conversion does in seven.
SYN_INLINE void wrap_f32(char *out, const char *in) {
  const v128_t shifter = wasm_f32x4_splat(0x1.8p23f);
  v128_t whole[4], strayed = wasm_i32x4_splat(0);
  SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) {
    const v128_t shifted = wasm_f32x4_add(wasm_f32x4_trunc(at(in, i)), shifter);
    strayed = wasm_v128_or(strayed, wasm_v128_xor(shifted, shifter));
    whole[i] = wasm_i32x4_sub(shifted, shifter);
  }
  if (wasm_v128_any_true(wasm_u32x4_shr(strayed, 23))) {
    wrap_large_f32(out, in);
    return;
  }
  SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) wasm_v128_store(out + i * SYN_VECTOR, whole[i]);
}

SYN_BLOCK_KERNEL(f32_to_32, 4, wrap_f32(out, a))

// A block of complex numbers is twice as many parts, and not worth unrolling.
#define COMPLEX_CAST(name, in_size, out_size, expression)                                          \
  SYN_BLOCK_KERNEL(                                                                                \
      name, out_size, for (ptrdiff_t i = 0; i < (out_size); i++) {                                 \
        const char *p = a + i * (SYN_VECTOR * (in_size) / (out_size));                             \
        wasm_v128_store(out + i * SYN_VECTOR, expression);                                         \
      })

SYN_INLINE v128_t either_part(v128_t a, v128_t b) {
  return wasm_v128_or(syn_zip_low(a, b, 8), syn_zip_high(a, b, 8));
}

COMPLEX_CAST(f64_to_c128, 8, 16, wasm_v128_load64_zero(p))
COMPLEX_CAST(c64_to_c128, 8, 16, f32_to_f64_load(p))
COMPLEX_CAST(c128_to_c64, 16, 8, f64_to_f32_load(p))
COMPLEX_CAST(c128_to_f64, 16, 8, syn_zip_low(at(p, 0), at(p, 1), 8))
// These two give a float that is zero only if both parts are.
COMPLEX_CAST(either_f32, 8, 4,
             wasm_v128_or(syn_low_words(at(p, 0), at(p, 1)),
                          wasm_i32x4_shuffle(at(p, 0), at(p, 1), 1, 3, 5, 7)))
COMPLEX_CAST(either_f64, 16, 8, either_part(at(p, 0), at(p, 1)))

static syn_cast_hop hop(syn_map_kernel *kernel, syn_dtype result) {
  return (syn_cast_hop){kernel, result};
}

static syn_cast_hop from_float(syn_dtype from, syn_dtype to) {
  if (syn_is_half(from)) return hop(from == SYN_FP16 ? f16_to_f32 : bf16_to_f32, SYN_FP32);
  if (from == SYN_FP32) {
    if (syn_width(to) == 8) return hop(f32_to_f64, SYN_FP64);
    if (syn_is_half(to)) return hop(to == SYN_FP16 ? f32_to_f16 : f32_to_bf16, to);
    return hop(f32_to_32, SYN_INT32);
  }
  if (syn_is_float(to)) return hop(to == SYN_FP32 ? f64_to_f32 : f64_to_odd_f32, SYN_FP32);
  return syn_width(to) == 8 ? hop(f64_to_64, to) : hop(f64_to_32, SYN_INT32);
}

static syn_cast_hop widen(syn_dtype from, ptrdiff_t to_width) {
  const bool is_signed = syn_is_signed(from);
  if (syn_width(from) == 4) return hop(is_signed ? i32_to_64 : u32_to_64, SYN_INT64);
  if (syn_width(from) == 2) return hop(is_signed ? i16_to_32 : u16_to_32, SYN_INT32);
  if (to_width == 2) return hop(is_signed ? i8_to_16 : u8_to_16, SYN_INT16);
  return hop(is_signed ? i8_to_32 : u8_to_32, SYN_INT32);
}

static syn_cast_hop integer_to_float(syn_dtype from, syn_dtype to) {
  const bool is_signed = syn_is_signed(from);
  const ptrdiff_t width = syn_width(from);
  if (width == 1 && to != SYN_FP64) return hop(is_signed ? i8_to_f32 : u8_to_f32, SYN_FP32);
  if (width < 4) return widen(from, 4);
  if (to == SYN_FP64 || to == SYN_BF16) {
    if (width == 4) return hop(is_signed ? i32_to_f64 : u32_to_f64, SYN_FP64);
    if (to == SYN_BF16) return hop(is_signed ? i64_to_odd_f64 : u64_to_odd_f64, SYN_FP64);
    return hop(is_signed ? i64_to_f64 : u64_to_f64, to);
  }
  if (width == 4) return hop(is_signed ? i32_to_f32 : u32_to_f32, SYN_FP32);
  return hop(is_signed ? i64_to_f32 : u64_to_f32, SYN_FP32);
}

static syn_cast_hop from_complex(syn_dtype from, syn_dtype to) {
  const bool is_wide = from == SYN_COMPLEX128;
  if (syn_is_complex(to)) return hop(is_wide ? c128_to_c64 : c64_to_c128, to);
  if (to == SYN_BOOL) return hop(is_wide ? either_f64 : either_f32, syn_real_dtype(from));
  return hop(is_wide ? c128_to_f64 : narrow_64_to_32, syn_real_dtype(from));
}

syn_cast_hop syn_next_hop(syn_dtype from, syn_dtype to) {
  if (syn_is_complex(from)) return from_complex(from, to);
  // Widening an fp32's bits puts a zero after it.
  if (from == syn_real_dtype(to)) return hop(from == SYN_FP32 ? u32_to_64 : f64_to_c128, to);
  to = syn_real_dtype(to);
  if (to == SYN_BOOL) return hop(nonzero[from], to);
  if (syn_is_float(from)) return from_float(from, to);
  if (syn_is_float(to)) return integer_to_float(from, to);
  const ptrdiff_t width = syn_width(from), to_width = syn_width(to);
  if (width < to_width) return widen(from, to_width);
  if (width == to_width) return hop(to == SYN_INT4 && from != SYN_BOOL ? narrow_8_to_4 : NULL, to);
  if (width == 8) return hop(narrow_64_to_32, SYN_INT32);
  if (to_width == 2) return hop(narrow_32_to_16, to);
  return hop(width == 4 ? narrow_32_to_8 : narrow_16_to_8, SYN_INT8);
}
