// Gradients of sliding windows, on arguments that have been checked. All tensors are fp32 and not
// empty, and `gradient` and `out` are contiguous.
#pragma once

#include <synor/nn.h>

// `x` has been padded. `out` has the weight's shape.
syn_status syn_run_filter_gradient(const syn_tensor *x, const syn_tensor *gradient,
                                   const syn_conv_options *options, const syn_tensor *out);

// `x` is contiguous.
void syn_run_max_pool_gradient(const syn_tensor *x, const syn_tensor *gradient,
                               const syn_pool_options *options, const syn_tensor *out);
