// The reductions in floating point: each a fast pass, and a careful one for the totals that
// overflowed, underflowed or cancelled in that.
#pragma once

#include <synor/reduce.h>

// Neither `a` nor `mask` is empty.
typedef struct syn_statistic {
  syn_reduce_op op; // mean, var, std or norm; or the sum of floats
  const syn_tensor *a;
  unsigned mask;
  int32_t ddof;
  const double *scale; // of the elements, in a careful pass; callers leave it NULL
} syn_statistic;

// Makes `totals` as syn_reduce_axes does, in fp32 or fp64.
syn_status syn_compute_statistic(syn_statistic s, syn_tensor *totals);
