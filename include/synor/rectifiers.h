// The activations that are not among those that a product can apply, as PyTorch defines them. Their
// dtypes follow the rules of the layers.
#ifndef SYNOR_RECTIFIERS_H
#define SYNOR_RECTIFIERS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

syn_status syn_leaky_relu(const syn_tensor *x, double negative_slope, syn_tensor *out);
syn_status syn_elu(const syn_tensor *x, double alpha, syn_tensor *out);
// log(1 + exp(beta x)) / beta, or x itself where beta x is past `threshold`.
syn_status syn_softplus(const syn_tensor *x, double beta, double threshold, syn_tensor *out);
syn_status syn_hard_swish(const syn_tensor *x, syn_tensor *out);

SYN_END_DECLS

#endif
