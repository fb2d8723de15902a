// Convolutions, on arguments that have been checked.
#pragma once

#include <synor/nn.h>

// The result is not empty. `options->padding` comes before the image, and after it come as many
// zeros as the size of `out` needs.
typedef struct syn_conv_call {
  const syn_tensor *x;      // fp32
  const syn_tensor *weight; // contiguous
  const float *bias;
  const syn_conv_options *options;
  const syn_tensor *out; // fp32, and contiguous unless both it and the filters are one row high
} syn_conv_call;

// How many rows (axis 0) or columns (1) of the padded image the windows reach.
static inline int32_t syn_conv_reach(const syn_conv_call *call, int axis) {
  return (call->out->shape[2 + axis] - 1) * call->options->stride[axis] +
         (call->weight->shape[2 + axis] - 1) * call->options->dilation[axis] + 1;
}

// Picks one of the methods below. Here the tensors have any strides, the operands any dtype, and a
// negative padding crops.
syn_status syn_convolve_any(const syn_conv_call *call);

// The same for a transposed convolution, whose `weight` is [in, out / groups, height, width].
syn_status syn_convolve_transposed(const syn_conv_call *call);

// A faster way for some of those. `out` is contiguous.
bool syn_suits_upsampling(const syn_conv_call *call);
syn_status syn_run_upsampling(const syn_conv_call *call);

// `x` has been padded already.
syn_status syn_run_conv(const syn_conv_call *call);

// Whether Winograd's method applies, and saves time. `x` has any dtype, and has not been padded.
bool syn_suits_winograd(const syn_conv_call *call);

// `x` has been padded, and further to an even height and width, and its rows are contiguous.
syn_status syn_run_winograd_conv(const syn_conv_call *call);

// For one input channel in each group. `weight` is fp32, and `x` has not been padded.
syn_status syn_run_depthwise_conv(const syn_conv_call *call);
