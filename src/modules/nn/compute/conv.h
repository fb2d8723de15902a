// Convolutions, on arguments that have been checked.
#pragma once

#include <synor/nn.h>

// The result is not empty.
typedef struct syn_conv_call {
  const syn_tensor *x;      // fp32
  const syn_tensor *weight; // contiguous
  const float *bias;
  const syn_conv_options *options;
  const syn_tensor *out; // contiguous fp32
} syn_conv_call;

// `x` has been padded already.
syn_status syn_run_conv(const syn_conv_call *call);

// Whether Winograd's method applies, and saves time. `x` has any dtype, and has not been padded.
bool syn_suits_winograd(const syn_conv_call *call);

// `x` has been padded, and further to an even height and width, and its rows are contiguous.
syn_status syn_run_winograd_conv(const syn_conv_call *call);

// For one input channel in each group. `weight` is fp32, and `x` has not been padded.
syn_status syn_run_depthwise_conv(const syn_conv_call *call);
