// The backward passes of the norms and of attention. `gradient` is that of the layer's result, and
// the other inputs are those of the forward call. Results are new fp32 tensors.
#ifndef SYNOR_LAYER_GRADIENTS_H
#define SYNOR_LAYER_GRADIENTS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// For syn_layer_norm, syn_rms_norm, syn_group_norm and syn_batch_norm_training.
typedef enum syn_norm { SYN_NORM_LAYER, SYN_NORM_RMS, SYN_NORM_GROUP, SYN_NORM_BATCH } syn_norm;

// `weight` may be NULL. Only SYN_NORM_GROUP reads `groups`.
syn_status syn_norm_backward(syn_norm norm, const syn_tensor *gradient, const syn_tensor *x,
                             const syn_tensor *weight, int32_t groups, double eps, syn_tensor *by_x,
                             syn_tensor *by_weight, syn_tensor *by_bias);

// Needs memory in proportion to the length. `by_mask` is NULL unless a float mask's is wanted.
syn_status syn_attention_backward(const syn_tensor *gradient, const syn_tensor *q,
                                  const syn_tensor *k, const syn_tensor *v, const syn_tensor *mask,
                                  bool is_causal, const double *scale, syn_tensor *by_q,
                                  syn_tensor *by_k, syn_tensor *by_v, syn_tensor *by_mask);

SYN_END_DECLS

#endif
