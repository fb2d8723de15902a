// Complex transforms of a plan's `whole` length, which has only small factors.
#pragma once

#include "modules/fft/compute/plan.h"

// Rows of adjacent elements, and where their results go, which is elsewhere. Steps are in bytes.
typedef struct syn_fft_rows {
  char *from, *to;
  ptrdiff_t from_step, to_step, count;
  bool is_inverse;
  double scale;
  bool has_half; // only the plan's `terms` are given, and the rest are zeros
} syn_fft_rows;

syn_status syn_fft_smooth_rows(const syn_fft_layout *plan, const syn_fft_rows *rows);

// Each of `matrices` is dense, with `columns` columns of at most SYN_FFT_MAX_WHOLE to transform.
syn_status syn_fft_smooth_columns(const syn_fft_layout *plan, const syn_fft_rows *matrices,
                                  ptrdiff_t columns);
