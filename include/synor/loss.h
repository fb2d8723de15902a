// Cross-entropy and its gradient. Their dtypes follow the rules of the layers.
#ifndef SYNOR_LOSS_H
#define SYNOR_LOSS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

typedef enum syn_loss_reduction {
  SYN_LOSS_REDUCTION_MEAN,
  SYN_LOSS_REDUCTION_SUM,
  SYN_LOSS_REDUCTION_NONE,
} syn_loss_reduction;

// As PyTorch's. `logits` is [classes] or [batch, classes, ...]. `targets` is either integers in
// that shape less its classes, or probabilities in that very shape. `weight` is [classes], or NULL.
// A target of `ignore_index` adds nothing, whatever its logits are.
syn_status syn_cross_entropy(const syn_tensor *logits, const syn_tensor *targets,
                             const syn_tensor *weight, int32_t ignore_index, double label_smoothing,
                             syn_loss_reduction reduction, syn_tensor *out);

// The fp32 gradient of the logits, from that of the loss. `softmax` is theirs, along the classes.
syn_status syn_cross_entropy_backward(const syn_tensor *gradient, const syn_tensor *softmax,
                                      const syn_tensor *targets, const syn_tensor *weight,
                                      int32_t ignore_index, double label_smoothing,
                                      syn_loss_reduction reduction, syn_tensor *out);

SYN_END_DECLS

#endif
