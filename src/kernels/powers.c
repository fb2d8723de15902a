#include "kernels/powers.h"

#include "kernels/complex.h"
#include "kernels/elementary.h"
#include "kernels/wide.h"

#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

SYN_INLINE syn_f64 clamped(syn_f64 x, double limit) {
  return -syn_at_most_f64(-syn_at_most_f64(x, limit), limit);
}

// These two are good for fp32: fp64's spare digits absorb the errors of short series.
SYN_INLINE syn_f64 short_log2(syn_f64 exponent, syn_f64 f) {
  const syn_f64 s = f / (f + 2);
  return exponent + s * SYN_POLYNOMIAL_F64(s * s, 0.340769919772179, 0.41167068597714584,
                                           0.577083616637355, 0.9617966731891294,
                                           2.8853900817901956);
}

SYN_INLINE syn_f64 short_exp2(syn_f64 x, syn_f64 shifter) {
  const syn_f64 shifted = x + shifter, r = x - (shifted - shifter);
  return syn_power_of_two_f64(shifted) *
         SYN_POLYNOMIAL_F64(r, 0.00015370704816680935, 0.0013399848290696257, 0.009618373251351774,
                            0.055503290351536304, 0.240226484622813, 0.6931472055771004, 1);
}

// ln m = 2 (s + s^3 / 3 + ...) for s = (m - 1) / (m + 1). The first 17 bits of s have an exact
// cube.
SYN_INLINE syn_wide wide_log(syn_f64 exponent, syn_f64 f) {
  const syn_f64 inverse = 1 / (f + 2), below = syn_head_of(f + 2);
  const syn_f64 s = f * inverse, head = (syn_f64)((syn_u64)s >> 36 << 36), z = s * s;
  const syn_f64 rest = (f - head * below - head * (2 - below + f)) * inverse;
  const syn_f64 cube = head * head * head, third = syn_head_of(cube * (1.0 / 3));
  const syn_f64 series =
      SYN_POLYNOMIAL_F64(z, 1.0 / 25, 1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                         1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5);
  const syn_f64 small = rest +
                        (cube - 3 * third + rest * (3 * head * s + rest * rest)) * (1.0 / 3) +
                        s * z * z * series;
  const syn_wide half = syn_wide_sum(head, third),
                 whole = syn_wide_sum(exponent * LN2_HIGH, 2 * half.high);
  return syn_wide_sum(whole.high, whole.low + exponent * LN2_LOW + 2 * (half.low + small));
}

SYN_INLINE syn_f64 wide_exp_of_product(syn_wide log, syn_f64 rough_log, syn_f64 y) {
  const syn_f64 log_head = syn_head_of(log.high), y_head = syn_head_of(y);
  const syn_wide t = syn_wide_sum(y_head * log_head,
                                  (y - y_head) * log_head + y * (log.high - log_head + log.low));
  // Far past the range those parts may be NaN, and only the sign matters.
  const syn_u64 is_near = (syn_u64)(syn_abs_f64(t.high) < 750);
  syn_exp_parts_f64 e =
      syn_split_exp_f64(SYN_SELECT(is_near, t.high, clamped(y * rough_log * 4, 750)));
  e.tail += (syn_f64)(is_near & (syn_u64)t.low) * (e.head + e.tail + 1);
  return syn_join_exp_f64(e);
}

SYN_INLINE syn_u64 is_whole(syn_f64 x) {
  return (syn_u64)(x == (syn_f64)wasm_f64x2_trunc((v128_t)x));
}

// The special cases are those of C's pow.
__attribute__((noinline)) static syn_f64 with_special_cases(syn_f64 x, syn_f64 y, syn_f64 of_size) {
  const syn_f64 size = syn_abs_f64(x);
  const syn_u64 sign = is_whole(y) & ~is_whole(y * 0.5) & (syn_u64)SYN_XOR(x, size);
  const syn_u64 is_invalid = (syn_u64)((x < 0) & (size < INFINITY)) & ~is_whole(y);
  const syn_u64 is_one =
      (syn_u64)((y == 0) | (x == 1) | ((size == 1) & (syn_abs_f64(y) == INFINITY)));
  return SYN_SELECT(is_one, SYN_F64(1), (syn_f64)((syn_u64)of_size | sign | is_invalid));
}

// Both take each step over the whole block, so that the processor overlaps the steps' long chains.
SYN_INLINE void pow_f32_steps(char *out, const char *a, const char *b) {
  syn_f64 exponents[8], fractions[8], results[8];
  v128_t is_ordinary = wasm_i32x4_splat(-1);
  for (ptrdiff_t i = 0; i < 4; i++) {
    const syn_f32 x = (syn_f32)wasm_v128_load(a + i * SYN_VECTOR),
                  y = (syn_f32)wasm_v128_load(b + i * SYN_VECTOR);
    const syn_log_parts_f32 l = syn_split_log_f32(syn_abs_f32(x));
    is_ordinary = wasm_v128_and(is_ordinary, (v128_t)((x > 0) & (x * y - x * y == 0)));
    exponents[2 * i] = syn_low_f64((v128_t)l.exponent),
                  exponents[2 * i + 1] = syn_high_f64((v128_t)l.exponent);
    fractions[2 * i] = syn_low_f64((v128_t)l.head),
                  fractions[2 * i + 1] = syn_high_f64((v128_t)l.head);
  }
  SYN_UNROLL for (ptrdiff_t i = 0; i < 8; i++) results[i] = short_log2(exponents[i], fractions[i]);
  static const volatile double constants[] = {300, -300, 0x1.8p52 + 1023};
  const v128_t most = wasm_f64x2_splat(constants[0]), least = wasm_f64x2_splat(constants[1]);
  const syn_f64 shifter = SYN_F64(constants[2]);
  SYN_UNROLL for (ptrdiff_t i = 0; i < 8; i++) {
    const v128_t t = (v128_t)(results[i] * syn_low_f64(wasm_v128_load64_zero(b + 8 * i)));
    results[i] = short_exp2((syn_f64)wasm_f64x2_pmax(wasm_f64x2_pmin(t, most), least), shifter);
  }
  for (ptrdiff_t i = 0; i < 8 && !wasm_i32x4_all_true(is_ordinary); i++)
    results[i] = with_special_cases(syn_low_f64(wasm_v128_load64_zero(a + 8 * i)),
                                    syn_low_f64(wasm_v128_load64_zero(b + 8 * i)), results[i]);
  for (ptrdiff_t i = 0; i < 4; i++)
    wasm_v128_store(out + i * SYN_VECTOR, syn_joined_f32(results[2 * i], results[2 * i + 1]));
}

SYN_INLINE void pow_f64_steps(char *out, const char *a, const char *b) {
  syn_log_parts_f64 parts[8];
  syn_wide logs[8];
  for (ptrdiff_t i = 0; i < 8; i++) {
    const syn_log_parts_f64 l =
        syn_split_log_f64(syn_abs_f64((syn_f64)wasm_v128_load(a + i * SYN_VECTOR)));
    parts[i].exponent = l.exponent, parts[i].head = l.head;
  }
  for (ptrdiff_t i = 0; i < 8; i++) logs[i] = wide_log(parts[i].exponent, parts[i].head);
  for (ptrdiff_t i = 0; i < 8; i++) {
    const syn_f64 x = (syn_f64)wasm_v128_load(a + i * SYN_VECTOR),
                  y = (syn_f64)wasm_v128_load(b + i * SYN_VECTOR);
    const syn_f64 of_size = wide_exp_of_product(logs[i], parts[i].exponent + parts[i].head, y);
    const bool is_ordinary = wasm_i64x2_all_true((v128_t)((x > 0) & (x * y - x * y == 0)));
    wasm_v128_store(out + i * SYN_VECTOR,
                    (v128_t)(is_ordinary ? of_size : with_special_cases(x, y, of_size)));
  }
}

SYN_BLOCK_KERNEL(pow_f32, 4, pow_f32_steps(out, a, b))
SYN_BLOCK_KERNEL(pow_f64, 8, pow_f64_steps(out, a, b))
syn_kernel_table syn_pow_kernels = {SYN_FLOATS(pow), SYN_COMPLEXES(pow)};

typedef struct small_exponent {
  unsigned whole;
  bool has_half, is_negative;
} small_exponent;

SYN_INLINE small_exponent small_exponent_of(double y) {
  const unsigned halves = (unsigned)fabs(2 * y);
  return (small_exponent){halves / 2, halves % 2, y < 0};
}

// By squaring, in fp64. Where that overflows or underflows, so does the result.
static void small_pow_f32(const syn_map_run *run) {
  const small_exponent y = small_exponent_of(*(const float *)run->in[1]);
  const char *in = run->in[0];
  for (char *out = run->out, *end = out + run->blocks * 64; out != end;
       out += 64, in += run->step[0]) {
    SYN_UNROLL for (ptrdiff_t at = 0; at < 64; at += 32) {
      syn_f64 base[4], result[4];
      SYN_UNROLL for (ptrdiff_t i = 0; i < 2; i++) {
        syn_f32 x = (syn_f32)wasm_v128_load(in + at + i * SYN_VECTOR), root = SYN_F32(1);
        if (y.has_half) {
          // Minus zero and minus infinity count as positive here.
          x = SYN_SELECT(x == -INFINITY, -x, x + 0.0f);
          root = (syn_f32)wasm_f32x4_sqrt((v128_t)x);
        }
        base[2 * i] = syn_low_f64((v128_t)x), base[2 * i + 1] = syn_high_f64((v128_t)x);
        result[2 * i] = syn_low_f64((v128_t)root), result[2 * i + 1] = syn_high_f64((v128_t)root);
      }
      for (unsigned bits = y.whole; bits; bits /= 2) {
        if (bits & 1) SYN_UNROLL for (int i = 0; i < 4; i++) result[i] *= base[i];
        SYN_UNROLL for (int i = 0; i < 4; i++) base[i] *= base[i];
      }
      if (y.is_negative) SYN_UNROLL for (int i = 0; i < 4; i++) result[i] = 1 / result[i];
      wasm_v128_store(out + at, syn_joined_f32(result[0], result[1]));
      wasm_v128_store(out + at + SYN_VECTOR, syn_joined_f32(result[2], result[3]));
    }
  }
}

// Here `high` has only 26 bits, so that a product of two is exact.
SYN_INLINE syn_wide split(syn_f64 high, syn_f64 low) {
  return (syn_wide){syn_head_of(high), high - syn_head_of(high) + low};
}
SYN_INLINE syn_wide times(syn_wide a, syn_wide b) {
  return split(a.high * b.high, a.high * b.low + a.low * (b.high + b.low));
}

SYN_INLINE syn_f64 small_power(syn_f64 x, small_exponent y) {
  const syn_f64 size = syn_abs_f64(x);
  const syn_wide base = split(size, SYN_F64(0));
  syn_wide p = base;
  for (int bit = y.whole ? 30 - __builtin_clz(y.whole) : -1; bit >= 0; bit--) {
    p = times(p, p);
    if (y.whole >> bit & 1) p = times(p, base);
  }
  if (y.has_half) {
    const syn_wide root = split((syn_f64)wasm_f64x2_sqrt((v128_t)x), SYN_F64(0));
    p = y.whole ? times(p, root) : root;
  }
  syn_f64 result = p.high + p.low;
  if (y.is_negative) {
    const syn_f64 inverse = 1 / result, head = syn_head_of(inverse);
    result = head + (1 - head * p.high - head * p.low) * inverse;
  }
  return y.whole & 1 && !y.has_half ? SYN_XOR(result, SYN_XOR(x, size)) : result;
}

// Values whose parts could leave the range take the general way.
static void small_pow_f64(const syn_map_run *run) {
  const small_exponent y = small_exponent_of(*(const double *)run->in[1]);
  const char *in = run->in[0];
  for (char *out = run->out, *end = out + run->blocks * 128; out != end;
       out += 128, in += run->step[0]) {
    syn_f64 general[8];
    bool has_general = false;
    for (ptrdiff_t i = 0; i < 8; i++) {
      const syn_f64 x = (syn_f64)wasm_v128_load(in + i * SYN_VECTOR), size = syn_abs_f64(x);
      const syn_u64 is_plain = (syn_u64)((size > 0x1p-100) & (size < 0x1p100));
      syn_f64 result = small_power(x, y);
      if (!wasm_i64x2_all_true((v128_t)is_plain)) {
        if (!has_general) pow_f64(&(syn_map_run){1, (char *)general, {in, run->in[1]}});
        has_general = true;
        result = SYN_SELECT(is_plain, result, general[i]);
      }
      wasm_v128_store(out + i * SYN_VECTOR, (v128_t)result);
    }
  }
}

syn_kernel_table syn_small_pow_kernels = {SYN_FLOATS(small_pow)};
