// A cohort is the elements that a norm gives one mean and one variance.
#pragma once

#include "modules/nn/kernels/row_loops.h"

// In a contiguous fp32 tensor. Each cohort is `pieces` stretches of `length` elements.
typedef struct syn_cohorts {
  ptrdiff_t count, pieces, length;
  ptrdiff_t step, piece_step; // in stretches, which belong to the channels in turn
} syn_cohorts;

// Which stretch of the tensor a piece is.
SYN_INLINE ptrdiff_t syn_stretch_of(const syn_cohorts *cohorts, ptrdiff_t cohort, ptrdiff_t piece) {
  return cohort * cohorts->step + piece * cohorts->piece_step;
}

typedef struct syn_spread {
  double variance;
  float mean, mean_rest; // the second keeps the digits of values that are near a large mean
  float scale;
} syn_spread;

SYN_INLINE syn_f32 syn_standardised(syn_f32 x, syn_spread spread) {
  return (x - spread.mean - spread.mean_rest) * spread.scale;
}

// In fp64 and from the first element, so that one pass neither overflows nor cancels.
static inline syn_spread syn_measure_cohort(const syn_cohorts *cohorts, ptrdiff_t cohort,
                                            const float *x, bool is_centered, double eps) {
  const ptrdiff_t length = cohorts->length;
  const float origin = is_centered ? x[syn_stretch_of(cohorts, cohort, 0) * length] : 0;
  syn_f64 sums[4] = {0}, squares[4] = {0};
  for (ptrdiff_t piece = 0; piece < cohorts->pieces; piece++) {
    const float *in = x + syn_stretch_of(cohorts, cohort, piece) * length;
    SYN_EACH_VECTOR(length, {
      const v128_t values = (v128_t)syn_get(in + i, n, SYN_F32(origin));
      const syn_f64 low = syn_low_f64(values) - (double)origin;
      const syn_f64 high = syn_high_f64(values) - (double)origin;
      sums[j] += low + high;
      squares[j] += low * low + high * high;
    });
  }
  const syn_f64 sum = (sums[0] + sums[1]) + (sums[2] + sums[3]),
                square = (squares[0] + squares[1]) + (squares[2] + squares[3]);
  const double share = 1 / (double)(cohorts->pieces * length);
  const double shift = is_centered ? (sum[0] + sum[1]) * share : 0;
  const double variance = (square[0] + square[1]) * share - shift * shift;
  const float mean = (float)(origin + shift);
  return (syn_spread){variance, mean, (float)((double)origin - mean + shift),
                      (float)(1 / __builtin_sqrt(variance + eps))};
}
