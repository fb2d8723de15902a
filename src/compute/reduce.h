// Runs a reducer over tensors of any strides and dtypes.
#pragma once

#include "kernels/reduce.h"
#include <synor/tensor.h>

// Makes `totals`: contiguous, of the reducer's total dtype, and with size 1 on each axis in `mask`.
// Neither `a` nor `mask` is empty. `center`, where the reducer takes one, has the shape of
// `totals`.
syn_status syn_reduce_axes(const syn_reducer *reducer, const syn_tensor *a, unsigned mask,
                           const syn_tensor *center, syn_tensor *totals);

// Reduces all of `a`, which is not empty, to one element of `dtype` at `value`.
syn_status syn_reduce_all(const syn_reducer *reducer, const syn_tensor *a, syn_dtype dtype,
                          void *value);

// Sets one of contiguous fp32 or fp64 totals.
static inline void syn_put_total(const syn_tensor *totals, ptrdiff_t index, double value) {
  if (totals->dtype == SYN_FP32)
    ((float *)totals->base)[index] = (float)value;
  else
    ((double *)totals->base)[index] = value;
}
