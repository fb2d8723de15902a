// The layers of neural networks. They compute in fp32, and refuse fp64. A result has the dtype of
// the first operand if that is a half, and else fp32. Weights and biases may be of any other dtype.
#ifndef SYNOR_NN_H
#define SYNOR_NN_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

typedef enum syn_activation {
  SYN_ACTIVATION_NONE,
  SYN_ACTIVATION_RELU,
  SYN_ACTIVATION_SIGMOID,
  SYN_ACTIVATION_SILU,
  SYN_ACTIVATION_GELU,
  SYN_ACTIVATION_GELU_TANH,
  SYN_ACTIVATION_TANH,
} syn_activation;

syn_status syn_activate(syn_activation activation, const syn_tensor *x, syn_tensor *out);

syn_status syn_softmax(const syn_tensor *x, int32_t axis, syn_tensor *out);
syn_status syn_log_softmax(const syn_tensor *x, int32_t axis, syn_tensor *out);

// Both normalise along the last axis. In all the norms, `weight` and `bias` may be NULL.
syn_status syn_layer_norm(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                          double eps, syn_tensor *out);
syn_status syn_rms_norm(const syn_tensor *x, const syn_tensor *weight, double eps, syn_tensor *out);

// For inference, with channels on axis 1.
syn_status syn_batch_norm(const syn_tensor *x, const syn_tensor *mean, const syn_tensor *variance,
                          const syn_tensor *weight, const syn_tensor *bias, double eps,
                          syn_tensor *out);

// On [batch, channels, ...]: normalises each of `groups` runs of channels in each sample.
syn_status syn_group_norm(const syn_tensor *x, int32_t groups, const syn_tensor *weight,
                          const syn_tensor *bias, double eps, syn_tensor *out);

// Normalises each channel by the batch's own statistics. `new_mean` and `new_variance` are fp32:
// the running ones, moved by `momentum` towards the batch's mean and unbiased variance, or the
// batch's alone where the running one is NULL.
syn_status syn_batch_norm_training(const syn_tensor *x, const syn_tensor *mean,
                                   const syn_tensor *variance, const syn_tensor *weight,
                                   const syn_tensor *bias, double momentum, double eps,
                                   syn_tensor *out, syn_tensor *new_mean, syn_tensor *new_variance);

// x[..., in] times the transpose of weight[out, in], plus bias[out] unless it is NULL.
syn_status syn_linear(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      syn_activation activation, syn_tensor *out);

// Lays out weight[out, in] as fp32, in the order in which this processor's product reads it.
syn_status syn_pack_weight(const syn_tensor *weight, syn_tensor *out);

// syn_linear with such a weight of `outputs` rows. `residual` is NULL, or has the result's shape
// and is added after the activation.
syn_status syn_packed_linear(const syn_tensor *x, const syn_tensor *packed, int32_t outputs,
                             const syn_tensor *bias, syn_activation activation,
                             const syn_tensor *residual, syn_tensor *out);

// On [batch, heads, length, dim]; `k` and `v` may have fewer heads, each shared by adjacent heads
// of `q`. `mask` is NULL, or broadcasts to [batch, heads, queries, keys]: a bool is true where it
// attends, and a float is added. `is_causal` aligns the last query with the last key. A query that
// attends to nothing gives zeros. Hidden values must be finite too. A NULL `scale` is one over the
// root of dim.
syn_status syn_attention(const syn_tensor *q, const syn_tensor *k, const syn_tensor *v,
                         const syn_tensor *mask, bool is_causal, const double *scale,
                         syn_tensor *out);

// The same, and the fp32 `weights` [batch, heads, queries, keys] that the softmax gave. As in a
// plain softmax, a query that attends to nothing gives NaN.
syn_status syn_attention_with_weights(const syn_tensor *q, const syn_tensor *k, const syn_tensor *v,
                                      const syn_tensor *mask, const double *scale, syn_tensor *out,
                                      syn_tensor *weights);

// Rotary positions on [..., length, dim], which start at `offset`. Element i turns with i + dim
// / 2.
syn_status syn_rope(const syn_tensor *x, int32_t offset, double base, syn_tensor *out);

// Each pair is for the height, and then the width. Padding is added on both sides. A stride, a
// dilation and the groups are 1 or more: none has a default.
typedef struct syn_conv_options {
  int32_t stride[2], padding[2], dilation[2];
  int32_t groups;
  syn_activation activation;
} syn_conv_options;

// x[batch, in, height, width] with weight[out, in / groups, height, width]. `bias` may be NULL.
syn_status syn_conv2d(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      const syn_conv_options *options, syn_tensor *out);

// The adjoint of syn_conv2d, with weight[in, out / groups, height, width]. `options->padding` is
// cropped from both sides of the result, and `output_padding` gives back rows and columns at its
// end.
syn_status syn_conv_transpose2d(const syn_tensor *x, const syn_tensor *weight,
                                const syn_tensor *bias, const syn_conv_options *options,
                                const int32_t *output_padding, syn_tensor *out);

typedef struct syn_conv1d_options {
  int32_t stride, padding, dilation, groups;
  syn_activation activation;
} syn_conv1d_options;

// The same two on x[batch, in, length], with filters of one axis.
syn_status syn_conv1d(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      const syn_conv1d_options *options, syn_tensor *out);
syn_status syn_conv_transpose1d(const syn_tensor *x, const syn_tensor *weight,
                                const syn_tensor *bias, const syn_conv1d_options *options,
                                int32_t output_padding, syn_tensor *out);

// Pairs are as for a convolution. For windows that do not overlap, give `size` as the stride too.
typedef struct syn_pool_options {
  int32_t size[2], stride[2], padding[2];
} syn_pool_options;

// On [batch, channels, height, width]. An average counts the padding, as zeros.
syn_status syn_max_pool2d(const syn_tensor *x, const syn_pool_options *options, syn_tensor *out);
syn_status syn_avg_pool2d(const syn_tensor *x, const syn_pool_options *options, syn_tensor *out);

typedef enum syn_resampling {
  SYN_RESAMPLING_NEAREST,
  SYN_RESAMPLING_BILINEAR,
  SYN_RESAMPLING_BICUBIC,
} syn_resampling;

// Resizes [batch, channels, height, width] as PyTorch does, with corners not aligned.
syn_status syn_interpolate(const syn_tensor *x, int32_t height, int32_t width, syn_resampling mode,
                           syn_tensor *out);

SYN_END_DECLS

#endif
