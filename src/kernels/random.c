#include "kernels/random.h"

#include "kernels/elementary.h"

// Scalar, as one 64-bit multiply gives both words where a vector takes several shuffles. Two
// blocks go side by side, to fill each other's waits.
void syn_philox(uint32_t *words, ptrdiff_t count, const uint32_t counter[4], uint64_t key) {
  uint64_t position = counter[0] | (uint64_t)counter[1] << 32;
  for (const uint32_t *end = words + count; words != end; words += 8, position += 2) {
    uint32_t x[2][4], key_0 = (uint32_t)key, key_1 = (uint32_t)(key >> 32);
    SYN_UNROLL for (unsigned i = 0; i < 2; i++) {
      x[i][0] = (uint32_t)(position + i), x[i][1] = (uint32_t)((position + i) >> 32);
      x[i][2] = counter[2], x[i][3] = counter[3];
    }
    SYN_UNROLL for (int round = 0; round < 10; round++, key_0 += 0x9E3779B9, key_1 += 0xBB67AE85) {
      SYN_UNROLL for (int i = 0; i < 2; i++) {
        const uint64_t first = x[i][0] * 0xD2511F53ULL, second = x[i][2] * 0xCD9E8D57ULL;
        x[i][0] = (uint32_t)(second >> 32) ^ (x[i][1] ^ key_0);
        x[i][2] = (uint32_t)(first >> 32) ^ (x[i][3] ^ key_1);
        x[i][1] = (uint32_t)second, x[i][3] = (uint32_t)first;
      }
    }
    SYN_UNROLL for (int i = 0; i < 8; i++) words[i] = x[i / 4][i % 4];
  }
}

void syn_unit_f32(void *words, ptrdiff_t count, int bits) {
  const v128_t scale = wasm_f32x4_splat(1.0f / (float)(1 << bits));
  for (float *at = words, *end = at + count; at != end; at += 4) {
    const v128_t top = wasm_u32x4_shr(wasm_v128_load(at), (uint32_t)(32 - bits));
    wasm_v128_store(at, wasm_f32x4_mul(wasm_f32x4_convert_i32x4(top), scale));
  }
}

// 52 random bits as the fraction of a number in [1, 2), less one.
void syn_unit_f64(void *words, ptrdiff_t count) {
  const v128_t one = wasm_f64x2_splat(1);
  for (double *at = words, *end = at + count; at != end; at += 2)
    wasm_v128_store(at,
                    wasm_f64x2_sub(wasm_v128_or(wasm_u64x2_shr(wasm_v128_load(at), 12), one), one));
}

// The angle covers the right half of the circle, and a spare bit mirrors it to the left.
void syn_normal_f32(void *words, ptrdiff_t count) {
  for (float *at = words, *end = at + count; at != end; at += 8) {
    const v128_t first = wasm_v128_load(at), second = wasm_v128_load(at + 4);
    const v128_t odd = wasm_v128_or(wasm_u32x4_shr(first, 1), wasm_i32x4_splat(1));
    const syn_log_parts_f32 l =
        syn_split_normal_log_f32((syn_f32)wasm_f32x4_convert_i32x4(odd) * 0x1p-31f);
    const syn_f32 square = (l.tail - l.head) * 2 - l.exponent * 1.38629436f;
    const syn_f32 radius = (syn_f32)wasm_f32x4_sqrt((v128_t)square);
    const syn_f32 angle = (syn_f32)wasm_f32x4_convert_i32x4(second) * 0x1.921fb6p-31f,
                  z = angle * angle;
    const syn_f32 sine = angle * SYN_POLYNOMIAL_F32(z, -1.0f / 39916800, 1.0f / 362880,
                                                    -1.0f / 5040, 1.0f / 120, -1.0f / 6, 1);
    const syn_f32 cosine = SYN_POLYNOMIAL_F32(z, 1.0f / 479001600, -1.0f / 3628800, 1.0f / 40320,
                                              -1.0f / 720, 1.0f / 24, -0.5f, 1);
    wasm_v128_store(at, (v128_t)SYN_XOR(radius * cosine, wasm_i32x4_shl(first, 31)));
    wasm_v128_store(at + 4, (v128_t)(radius * sine));
  }
}

void syn_normal_f64(void *words, ptrdiff_t count) {
  syn_unit_f64(words, count);
  for (double *at = words, *end = at + count; at != end; at += 4) {
    const syn_f64 u = 1 - (syn_f64)wasm_v128_load(at);
    const syn_f64 radius = (syn_f64)wasm_f64x2_sqrt((v128_t)(syn_normal_log_f64(u) * -2));
    const syn_f64 angle = (syn_f64)wasm_v128_load(at + 2) * 6.283185307179586;
    wasm_v128_store(at, (v128_t)(radius * syn_quick_sine(angle, true, true)));
    wasm_v128_store(at + 2, (v128_t)(radius * syn_quick_sine(angle, false, true)));
  }
}

void syn_rescale_f32(void *values, ptrdiff_t count, const syn_rescaling *how) {
  const v128_t scale = wasm_f32x4_splat((float)how->scale);
  const v128_t shift = wasm_f32x4_splat((float)how->shift);
  const v128_t low = wasm_f32x4_splat((float)how->low), high = wasm_f32x4_splat((float)how->high);
  for (float *at = values, *end = at + count; at != end; at += 4) {
    v128_t x = wasm_f32x4_add(wasm_f32x4_mul(wasm_v128_load(at), scale), shift);
    if (how->rounds) x = wasm_f32x4_nearest(x);
    wasm_v128_store(at, wasm_f32x4_pmin(wasm_f32x4_pmax(x, low), high));
  }
}

void syn_rescale_f64(void *values, ptrdiff_t count, const syn_rescaling *how) {
  const v128_t scale = wasm_f64x2_splat(how->scale), shift = wasm_f64x2_splat(how->shift);
  const v128_t low = wasm_f64x2_splat(how->low), high = wasm_f64x2_splat(how->high);
  for (double *at = values, *end = at + count; at != end; at += 2) {
    v128_t x = wasm_f64x2_add(wasm_f64x2_mul(wasm_v128_load(at), scale), shift);
    if (how->rounds) x = wasm_f64x2_nearest(x);
    wasm_v128_store(at, wasm_f64x2_pmin(wasm_f64x2_pmax(x, low), high));
  }
}

void syn_below(void *words, ptrdiff_t count, uint32_t threshold) {
  for (uint32_t *at = words, *end = at + count; at != end; at += 4) {
    const v128_t top = wasm_u32x4_shr(wasm_v128_load(at), 1);
    wasm_v128_store(at, wasm_u32x4_shr(wasm_i32x4_sub(top, wasm_u32x4_splat(threshold)), 31));
  }
}
