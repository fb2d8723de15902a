// WebAssembly's SIMD intrinsics, mapped to the host's through SIMDe in native builds.
#pragma once

#include "base/util.h"

#ifdef __wasm__
#include <wasm_simd128.h>
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/wasm/simd128.h>

// In wasm these wrap. SIMDe computes them on signed lanes, where overflow is undefined.
typedef uint64_t syn_u64x2 __attribute__((vector_size(16)));

SYN_INLINE v128_t syn_wrapping_abs_64(v128_t a) {
  const syn_u64x2 sign = (syn_u64x2)a >> 63;
  return (v128_t)(((syn_u64x2)a ^ -sign) + sign);
}

#undef wasm_i64x2_abs
#undef wasm_i64x2_mul
#define wasm_i64x2_abs(a) syn_wrapping_abs_64(a)
#define wasm_i64x2_mul(a, b) ((v128_t)((syn_u64x2)(a) * (syn_u64x2)(b)))
#endif

#define SYN_VECTOR ((ptrdiff_t)16)

// One element of `size` bytes in every lane.
SYN_INLINE v128_t syn_load_splat(const void *element, ptrdiff_t size) {
  if (size == 1) return wasm_v128_load8_splat(element);
  if (size == 2) return wasm_v128_load16_splat(element);
  if (size == 4) return wasm_v128_load32_splat(element);
  return size == 8 ? wasm_v128_load64_splat(element) : wasm_v128_load(element);
}

SYN_INLINE void syn_store_first(void *element, v128_t v, ptrdiff_t size) {
  if (size == 1) wasm_v128_store8_lane(element, v, 0);
  if (size == 2) wasm_v128_store16_lane(element, v, 0);
  if (size == 4) wasm_v128_store32_lane(element, v, 0);
  if (size == 8) wasm_v128_store64_lane(element, v, 0);
  if (size == 16) wasm_v128_store(element, v);
}

// Alternates the lanes of the low halves of `a` and `b`.
SYN_INLINE v128_t syn_zip_low(v128_t a, v128_t b, ptrdiff_t size) {
  if (size == 1)
    return wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  if (size == 2) return wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
  if (size == 4) return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
  return wasm_i64x2_shuffle(a, b, 0, 2);
}

SYN_INLINE v128_t syn_zip_high(v128_t a, v128_t b, ptrdiff_t size) {
  if (size == 1)
    return wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  if (size == 2) return wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
  if (size == 4) return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
  return wasm_i64x2_shuffle(a, b, 1, 3);
}

// Transposes a square of 16 / size vectors: each round of zips rotates the index bits by one.
SYN_INLINE void syn_transpose_square(v128_t *rows, ptrdiff_t size) {
  const ptrdiff_t half = SYN_VECTOR / size / 2;
  SYN_UNROLL for (ptrdiff_t round = size; round < SYN_VECTOR; round *= 2) {
    v128_t zipped[16];
    SYN_UNROLL for (ptrdiff_t i = 0; i < half; i++) {
      zipped[2 * i] = syn_zip_low(rows[i], rows[i + half], size);
      zipped[2 * i + 1] = syn_zip_high(rows[i], rows[i + half], size);
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < 2 * half; i++) rows[i] = zipped[i];
  }
}

// The low 32 bits of four 64-bit lanes.
SYN_INLINE v128_t syn_low_words(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6); }

SYN_INLINE v128_t syn_high_half(v128_t v) { return wasm_i64x2_shuffle(v, v, 1, 1); }

// Packs `size` vectors of all-or-nothing lanes, 16 lanes in all, into a byte each.
SYN_INLINE v128_t syn_narrow_masks(const v128_t *masks, ptrdiff_t size) {
  if (size == 1) return masks[0];
  if (size == 2) return wasm_i8x16_narrow_i16x8(masks[0], masks[1]);
  v128_t words[4];
  SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) {
    words[i] = size == 4 ? masks[i] : syn_low_words(masks[2 * i], masks[2 * i + 1]);
  }
  return wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(words[0], words[1]),
                                 wasm_i16x8_narrow_i32x4(words[2], words[3]));
}
