// The kernel of a depthwise convolution.
#pragma once

#include "base/util.h"

// out[i] = start + the sum of weights[t] * in[offsets[t] + i], for `count` rounded up to 16.
typedef struct syn_taps_run {
  ptrdiff_t count, taps;
  const float *in, *weights;
  const int32_t *offsets;
  float start, *out;
} syn_taps_run;

extern void (*const syn_add_taps)(const syn_taps_run *run);
