#include "kernels/scan.h"

#include "kernels/lanes.h"
#include "kernels/scan_floats.h"
#include <math.h>

typedef v128_t combiner(v128_t earlier, v128_t later);

SYN_INLINE v128_t last_lane(v128_t v, ptrdiff_t size) {
  return size == 4 ? wasm_i32x4_shuffle(v, v, 3, 3, 3, 3) : syn_high_half(v);
}

// Pairs, then the first pair into the second. Grouped so, sums of non-negative floats never fall.
SYN_INLINE v128_t prefix(v128_t v, v128_t identity, combiner *combine, ptrdiff_t size) {
  if (size == 8) return combine(wasm_i64x2_shuffle(identity, v, 0, 2), v);
  v = combine(wasm_i32x4_shuffle(identity, v, 0, 4, 2, 6), v);
  return combine(wasm_i32x4_shuffle(identity, v, 0, 1, 5, 5), v);
}

SYN_INLINE void scan(const syn_scan_tile *tile, v128_t identity, combiner *combine, ptrdiff_t size,
                     bool regroups) {
  const syn_scan_tile t = *tile;
  const ptrdiff_t end = t.rows * t.step;
  if (t.cols == 1) {
    v128_t carry = t.is_first ? identity : wasm_v128_load(t.carry);
    ptrdiff_t at = 0;
    for (; regroups && at < (end & -SYN_VECTOR); at += SYN_VECTOR) {
      const v128_t v = prefix(wasm_v128_load(t.in + at), identity, combine, size);
      wasm_v128_store(t.out + at, combine(carry, v));
      carry = combine(carry, last_lane(v, size));
    }
    for (; at < end; at += size) {
      carry = combine(carry, syn_load_splat(t.in + at, size));
      syn_store_first(t.out + at, carry, size);
    }
    wasm_v128_store(t.carry, carry);
    return;
  }
  // Right to left, so that what a ragged vector spills into the next row is overwritten.
  for (ptrdiff_t col = (t.cols * size - 1) & -SYN_VECTOR; col >= 0; col -= SYN_VECTOR) {
    v128_t carry = t.is_first ? identity : wasm_v128_load(t.carry + col);
    for (ptrdiff_t at = col; at < end; at += t.step) {
      carry = combine(carry, wasm_v128_load(t.in + at));
      wasm_v128_store(t.out + at, carry);
    }
    wasm_v128_store(t.carry + col, carry);
  }
}

#define SCAN(name, size, regroups, identity, combine)                                              \
  SYN_INLINE v128_t name##_step(v128_t a, v128_t b) { return combine(a, b); }                      \
  static void name(const syn_scan_tile *tile) { scan(tile, identity, name##_step, size, regroups); }

SCAN(sum_i32, 4, true, wasm_i32x4_splat(0), wasm_i32x4_add)
SCAN(sum_i64, 8, true, wasm_i64x2_splat(0), wasm_i64x2_add)
SCAN(prod_i64, 8, true, wasm_i64x2_splat(1), wasm_i64x2_mul)
// Regrouped, 0 * 1e300 * 1e300 would overflow on the way, and give NaN.
SCAN(prod_f64, 8, false, wasm_f64x2_splat(1), wasm_f64x2_mul)

SCAN(min_i32, 4, true, wasm_i32x4_splat(INT32_MAX), wasm_i32x4_min)
SCAN(min_u32, 4, true, wasm_i32x4_splat(-1), wasm_u32x4_min)
SCAN(min_i64, 8, true, wasm_i64x2_splat(INT64_MAX), syn_min_i64)
SCAN(min_u64, 8, true, wasm_i64x2_splat(-1), syn_min_u64)
SCAN(min_f32, 4, true, wasm_f32x4_splat(INFINITY), syn_min_f32)
SCAN(min_f64, 8, true, wasm_f64x2_splat((double)INFINITY), syn_min_f64)

SCAN(max_i32, 4, true, wasm_i32x4_splat(INT32_MIN), wasm_i32x4_max)
SCAN(max_u32, 4, true, wasm_i32x4_splat(0), wasm_u32x4_max)
SCAN(max_i64, 8, true, wasm_i64x2_splat(INT64_MIN), syn_max_i64)
SCAN(max_u64, 8, true, wasm_i64x2_splat(0), syn_max_u64)
SCAN(max_f32, 4, true, wasm_f32x4_splat(-INFINITY), syn_max_f32)
SCAN(max_f64, 8, true, wasm_f64x2_splat(-(double)INFINITY), syn_max_f64)

#define FLOATS(op) [SYN_FP32] = op##_f32, [SYN_FP64] = op##_f64
#define INTEGERS(op) [SYN_INT64] = op##_i64, [SYN_UINT64] = op##_i64
#define EXTREMES(op)                                                                               \
  [SYN_INT32] = op##_i32, [SYN_UINT32] = op##_u32, [SYN_INT64] = op##_i64,                         \
  [SYN_UINT64] = op##_u64, FLOATS(op)

syn_scan_kernel *const syn_scan_kernels[4][SYN_DTYPE_COUNT] = {
    [SYN_CUMSUM] = {[SYN_INT32] = sum_i32, INTEGERS(sum), FLOATS(syn_running_sum)},
    [SYN_CUMPROD] = {INTEGERS(prod), [SYN_FP32] = syn_running_product_f32, [SYN_FP64] = prod_f64},
    [SYN_CUMMIN] = {EXTREMES(min)},
    [SYN_CUMMAX] = {EXTREMES(max)},
};
