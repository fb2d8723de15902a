// Quantiles of each line, by selection.
#pragma once

#include "modules/numpy/compute/selection.h"
#include <synor/statistics.h>

typedef struct syn_quantile_job {
  syn_key_lines lines;
  const double *q;
  const int32_t *order; // in which `q` rises
  ptrdiff_t count;      // of `q`
  syn_quantile_method method;
  bool skips_nan;
  // A row for each of `q`. They are doubles, or with `is_exact` the lines' own 64-bit integers.
  void *results;
  bool is_exact;
} syn_quantile_job;

syn_status syn_find_quantiles(const syn_quantile_job *job);
