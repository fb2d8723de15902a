// Kernels that take one whole row of fp32 at a time, while it is in the cache.
#pragma once

#include "base/util.h"

typedef struct syn_row_run {
  float *out; // may be `in`, but for syn_rotate_row
  const float *in;
  ptrdiff_t count;              // at least 1
  const float *scales, *shifts; // of `count` each, where a kernel uses them
  float eps;
} syn_row_run;

typedef void syn_row_kernel(const syn_row_run *run);

syn_row_kernel syn_softmax_row, syn_log_softmax_row;

// `scales` is not NULL. Only layer norm uses `shifts`.
syn_row_kernel syn_layer_norm_row, syn_rms_norm_row;

// Turns element i with i + count / 2. `scales` are the cosines, and `shifts` the sines.
syn_row_kernel syn_rotate_row;

// The steps of a softmax. The second writes e^(in - top), and returns the sum.
float syn_row_top(const float *in, ptrdiff_t count);
float syn_row_decay(float *out, const float *in, ptrdiff_t count, float top);

void syn_scale_row(float *values, ptrdiff_t count, float scale);
