// Small steps on rows of fp32, for the layers' kernels. They use no static data.
#pragma once

#include "kernels/reals.h"

// Repeats a statement on each vector of a block of 16.
#define SYN_FOUR(i) SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++)

SYN_INLINE syn_f32 syn_load(const float *p) { return (syn_f32)wasm_v128_load(p); }
SYN_INLINE void syn_store(float *p, syn_f32 v) { wasm_v128_store(p, (v128_t)v); }

// The first one to three elements at `p`, and the other lanes of `rest`.
SYN_INLINE syn_f32 syn_load_part(const float *p, ptrdiff_t count, syn_f32 rest) {
  v128_t v = wasm_v128_load32_lane(p, (v128_t)rest, 0);
  if (count > 1) v = wasm_v128_load32_lane(p + 1, v, 1);
  if (count > 2) v = wasm_v128_load32_lane(p + 2, v, 2);
  return (syn_f32)v;
}

SYN_INLINE void syn_store_part(float *p, ptrdiff_t count, syn_f32 v) {
  wasm_v128_store32_lane(p, (v128_t)v, 0);
  if (count > 1) wasm_v128_store32_lane(p + 1, (v128_t)v, 1);
  if (count > 2) wasm_v128_store32_lane(p + 2, (v128_t)v, 2);
}

// Each is one instruction on x86, and gives `b` if either is NaN.
SYN_INLINE syn_f32 syn_larger(syn_f32 a, syn_f32 b) {
  return (syn_f32)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

SYN_INLINE syn_f32 syn_smaller(syn_f32 a, syn_f32 b) {
  return (syn_f32)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

SYN_INLINE syn_f32 syn_swap_pairs(syn_f32 v) {
  return (syn_f32)wasm_i32x4_shuffle((v128_t)v, (v128_t)v, 2, 3, 0, 1);
}

SYN_INLINE syn_f32 syn_swap_neighbours(syn_f32 v) {
  return (syn_f32)wasm_i32x4_shuffle((v128_t)v, (v128_t)v, 1, 0, 3, 2);
}

// Both give the answer in every lane.
SYN_INLINE syn_f32 syn_lane_sum(syn_f32 v) {
  v += syn_swap_pairs(v);
  return v + syn_swap_neighbours(v);
}

SYN_INLINE syn_f32 syn_lane_max(syn_f32 v) {
  v = syn_larger(v, syn_swap_pairs(v));
  return syn_larger(v, syn_swap_neighbours(v));
}

SYN_INLINE syn_f32 syn_multiply_add(syn_f32 a, syn_f32 b, syn_f32 sum) {
#ifdef __wasm_relaxed_simd__
  return (syn_f32)wasm_f32x4_relaxed_madd((v128_t)a, (v128_t)b, (v128_t)sum);
#else
  return a * b + sum;
#endif
}

// A constant that stays in a register: V8 would build a known one anew at each use.
SYN_INLINE v128_t syn_held(uint32_t bits) {
  __asm__("" : "+r"(bits));
  return wasm_u32x4_splat(bits);
}

// Makes `v` be computed here. LLVM would put it off until its one use, and so run chains that were
// meant to overlap one after another.
#ifdef __wasm__
#define SYN_PIN(v) __asm__ volatile("" : "+r"(v))
#else
#define SYN_PIN(v) (void)(v)
#endif

typedef struct syn_widening {
  v128_t keep;
  syn_f32 scale;
} syn_widening;

SYN_INLINE syn_widening syn_start_widening(void) {
  return (syn_widening){syn_held(0x8fff8fff), (syn_f32)syn_held((127 + 112) << 23)};
}

// Eight fp16 that are finite, in a third of the steps of syn_f16_to_f32.
SYN_INLINE void syn_widen_finite(syn_widening with, v128_t halves, syn_f32 wide[2]) {
  const v128_t high = wasm_v128_and(wasm_i16x8_shr(halves, 3), with.keep);
  const v128_t low = wasm_i16x8_shl(halves, 13);
  wide[0] = (syn_f32)syn_zip_low(low, high, 2) * with.scale;
  wide[1] = (syn_f32)syn_zip_high(low, high, 2) * with.scale;
}
