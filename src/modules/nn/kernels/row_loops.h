// Loops over rows of fp32 of any length.
#pragma once

#include "kernels/floats.h"

// Runs `statement` on each vector of a row: with `i` at it, in chain `j` of four, and with `n`
// elements, which is a constant 4 until the last.
#define SYN_EACH_VECTOR(count, ...)                                                                \
  do {                                                                                             \
    ptrdiff_t done = 0;                                                                            \
    for (; done + 16 <= (count); done += 16) {                                                     \
      SYN_FOUR(j) {                                                                                \
        const ptrdiff_t i = done + 4 * j, n = 4;                                                   \
        __VA_ARGS__;                                                                               \
      }                                                                                            \
    }                                                                                              \
    for (ptrdiff_t i = done; i < (count); i += 4) {                                                \
      const ptrdiff_t n = (count) - i, j = 0;                                                      \
      (void)j;                                                                                     \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  } while (0)

SYN_INLINE syn_f32 syn_get(const float *p, ptrdiff_t n, syn_f32 rest) {
  return n >= 4 ? syn_load(p) : syn_load_part(p, n, rest);
}

SYN_INLINE syn_f32 syn_get_padded(const float *p, ptrdiff_t n) { return syn_get(p, n, SYN_F32(0)); }

SYN_INLINE void syn_put(float *p, ptrdiff_t n, syn_f32 v) {
  if (n >= 4)
    syn_store(p, v);
  else
    syn_store_part(p, n, v);
}

SYN_INLINE float syn_total_of(const syn_f32 *sums) {
  return syn_lane_sum((sums[0] + sums[1]) + (sums[2] + sums[3]))[0];
}

// Rows are added up in pieces, whose totals are kept in fp64.
enum { SYN_SUMMED_RUN = 1024 };
