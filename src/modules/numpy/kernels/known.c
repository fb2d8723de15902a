#include "modules/numpy/kernels/known.h"

#include "kernels/reduce_loops.h"

// A comparison with NaN is false, so pmin and pmax give their first operand if either is one.
#define KNOWN_KERNELS(name, lanes, size)                                                           \
  SYN_INLINE v128_t where_known_##name(const char *p, v128_t value) {                              \
    return wasm_v128_and(wasm_##lanes##_eq(wasm_v128_load(p), wasm_v128_load(p)), value);          \
  }                                                                                                \
  SYN_INLINE v128_t distance_##name(const char *p, v128_t center) {                                \
    return where_known_##name(p, wasm_##lanes##_sub(wasm_v128_load(p), center));                   \
  }                                                                                                \
  SYN_INLINE v128_t square_##name(v128_t x) { return wasm_##lanes##_mul(x, x); }                   \
  SYN_REDUCE_KERNELS(count_##name, size, size, where_known_##name(p, wasm_##lanes##_splat(1)),     \
                     wasm_##lanes##_add(a, b), .identity = wasm_i32x4_splat(0))                    \
  SYN_REDUCE_KERNELS(offset_##name, size, size, distance_##name(p, center),                        \
                     wasm_##lanes##_add(a, b), .identity = wasm_i32x4_splat(0),                    \
                     .is_centered = true)                                                          \
  SYN_REDUCE_KERNELS(spread_##name, size, size, square_##name(distance_##name(p, center)),         \
                     wasm_##lanes##_add(a, b), .identity = wasm_i32x4_splat(0),                    \
                     .is_centered = true)                                                          \
  SYN_REDUCE_KERNELS(min_##name, size, size, wasm_v128_load(p),                                    \
                     wasm_v128_bitselect(wasm_##lanes##_pmin(a, b), b, wasm_##lanes##_eq(a, a)),   \
                     .is_idempotent = true)                                                        \
  SYN_REDUCE_KERNELS(max_##name, size, size, wasm_v128_load(p),                                    \
                     wasm_v128_bitselect(wasm_##lanes##_pmax(a, b), b, wasm_##lanes##_eq(a, a)),   \
                     .is_idempotent = true)

KNOWN_KERNELS(f32, f32x4, 4)
KNOWN_KERNELS(f64, f64x2, 8)

#define PAIRS(name)                                                                                \
  {                                                                                                \
    {name##_f32_line, name##_f32_fold}, { name##_f64_line, name##_f64_fold }                       \
  }

static syn_reduce_kernel *const kernels[][2][2] = {PAIRS(count), PAIRS(offset), PAIRS(spread),
                                                   PAIRS(min), PAIRS(max)};

void syn_init_known_reducer(syn_reducer *reducer, syn_known_total total, syn_dtype lanes) {
  syn_reduce_kernel *const *pair = kernels[total][lanes == SYN_FP64];
  const bool is_sum = total < SYN_KNOWN_MIN;
  // A sum that came to NaN must stay so, which the core's reducer sees to.
  *reducer = (syn_reducer){
      lanes, lanes, pair[0], pair[1], is_sum ? syn_sum_reducers[lanes] : reducer, is_sum};
}
