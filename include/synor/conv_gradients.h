// Gradients of the convolutions and of pooling. `gradient` is that of the layer's result. They
// compute in fp32, and give it. The gradient by a convolution's input is its transpose, in nn.h.
#ifndef SYNOR_CONV_GRADIENTS_H
#define SYNOR_CONV_GRADIENTS_H

#include <synor/nn.h>

SYN_BEGIN_DECLS

// By the weight of syn_conv2d, whose filters' height and width are `window`. The activation is not
// used. `gradient` may lack the last rows and columns, which then count as zeros.
syn_status syn_conv2d_weight_gradient(const syn_tensor *x, const syn_tensor *gradient,
                                      const int32_t *window, const syn_conv_options *options,
                                      syn_tensor *out);

// By the input. Each window's gradient goes to the first of its largest elements, or to its last
// NaN.
syn_status syn_max_pool2d_gradient(const syn_tensor *x, const syn_tensor *gradient,
                                   const syn_pool_options *options, syn_tensor *out);

SYN_END_DECLS

#endif
