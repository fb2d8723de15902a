// The linear layer on quantized weights.
#pragma once

#include "kernels/map.h"
#include <synor/quantize.h>

// Only `inputs` may be 0.
typedef struct syn_linear_call {
  ptrdiff_t tokens, inputs, outputs;
  const float *x, *bias;
  syn_map_kernel *activation;
  float *out;
} syn_linear_call;

syn_status syn_run_quantized_linear(const syn_linear_call *call, const syn_quantized *weight);
