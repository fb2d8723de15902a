// syn_vocoder_conv, on arguments that have been checked.
#pragma once

#include <stddef.h>
#include <synor/status.h>
#include <synor/tensor.h>

// All are contiguous, and none is empty.
typedef struct syn_vocoder_call {
  const float *x, *weight, *bias, *residual;
  float *out;
  ptrdiff_t batches, channels, filters, length, taps, dilation;
  float slope;
} syn_vocoder_call;

syn_status syn_run_vocoder_conv(const syn_vocoder_call *call, bool *is_finite);
