// Exact products of 8-bit integers that have zero points, as quantized ONNX models use.
#ifndef SYNOR_INTEGER_PRODUCT_H
#define SYNOR_INTEGER_PRODUCT_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// ONNX's DynamicQuantizeLinear. `x` is about (codes - zero) * scale, where `codes` and `zero` are
// uint8, `scale` is fp32, and the last two have rank 0.
syn_status syn_quantize_dynamically(const syn_tensor *x, syn_tensor *codes, syn_tensor *scale,
                                    syn_tensor *zero);

// Lays out int8 or uint8 weights of shape [depth, cols], or [taps, depth, cols] for a convolution.
// `zeros` is NULL, or has their dtype and one element, or one for each column. The layout of
// `packed` is the kernels' own, and is the same on every host.
syn_status syn_pack_integers(const syn_tensor *weights, const syn_tensor *zeros,
                             syn_tensor *packed);

// (a - zero) times packed weights, for int8 or uint8 `a` of shape [..., depth]. The sums are int32.
// With `scales`, the result is the fp32 sums * (scale * scales) + bias. `zero` and `scale` have one
// element, `scales` and `bias` are fp32 [cols], and any of the four may be NULL.
syn_status syn_integer_linear(const syn_tensor *a, const syn_tensor *zero, const syn_tensor *packed,
                              const syn_tensor *scale, const syn_tensor *scales,
                              const syn_tensor *bias, syn_tensor *out);

SYN_END_DECLS

#endif
