// Convolutions and their transposes. A signal is an image of one row.
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/nn/compute/conv.h"
#include "modules/nn/ops/layer.h"
#include "modules/nn/ops/windows.h"

typedef struct convolution {
  int32_t axes;
  const syn_tensor *x, *weight, *bias;
  syn_conv_options options;
  const int32_t *output_padding; // for each axis, and NULL unless it is transposed
} convolution;

static syn_status check_operands(const convolution *conv) {
  const syn_tensor *x = conv->x, *weight = conv->weight;
  const int32_t groups = conv->options.groups;
  const bool is_transposed = conv->output_padding;
  SYN_TRY(syn_check_image(x, conv->axes));
  SYN_TRY(syn_check_layer_dtype("weight", weight));
  SYN_TRY(syn_check_activation(conv->options.activation));
  if (groups < 1) return SYN_FAIL(ARGUMENT, "groups must be 1 or more, not %d", groups);
  if (weight->rank == x->rank && weight->shape[0] % groups == 0 &&
      (is_transposed ? weight->shape[0] : (int64_t)weight->shape[1] * groups) == x->shape[1])
    return SYN_OK;
  return SYN_FAIL(SHAPE,
                  "weight %T does not fit input %T with groups = %d; it is [%s / groups, %s], and "
                  "groups must divide %s",
                  weight, x, groups, is_transposed ? "in, out" : "out, in",
                  conv->axes == 1 ? "length" : "height, width", is_transposed ? "in" : "out");
}

static syn_status size_transposed(const convolution *conv, int32_t sizes[4]) {
  const syn_conv_options *options = &conv->options;
  const int32_t axes = conv->axes, *window = conv->weight->shape + 2, *extra = conv->output_padding;
  SYN_TRY(syn_check_windows(window, options, axes));
  const int64_t channels = (int64_t)conv->weight->shape[1] * options->groups;
  sizes[0] = conv->x->shape[0], sizes[1] = (int32_t)channels;
  for (int32_t i = 0, at = 2 - axes; i < axes; i++, at++) {
    const int32_t stride = options->stride[at], dilation = options->dilation[at];
    if (extra[i] < 0 || extra[i] >= syn_max(stride, dilation))
      return SYN_FAIL(
          ARGUMENT, "the output padding must be from 0 to below the stride or the dilation, not %S",
          extra, axes);
    const int64_t full = (int64_t)stride * (conv->x->shape[2 + i] - 1) +
                         (int64_t)dilation * (window[i] - 1) + 1 + extra[i];
    if (full > SYN_MAX_SIZE / 2 || channels > SYN_MAX_SIZE)
      return SYN_FAIL(SHAPE, "the result for input %T is past the limit of a tensor", conv->x);
    if (full <= 2 * (int64_t)options->padding[at])
      return SYN_FAIL(SHAPE, "padding %d on each side leaves none of the result's %l",
                      options->padding[at], full);
    sizes[2 + i] = (int32_t)full - 2 * options->padding[at];
  }
  return SYN_OK;
}

static syn_tensor as_image(const syn_tensor *tensor) {
  syn_tensor image = syn_borrow(tensor);
  if (image.rank == 3) syn_insert_axis(&image, 2, 1, 0);
  return image;
}

static syn_status convolve(syn_layer *layer, const convolution *conv) {
  int32_t sizes[4];
  SYN_TRY(check_operands(conv));
  if (conv->output_padding) {
    SYN_TRY(size_transposed(conv, sizes));
  } else {
    SYN_TRY(syn_count_windows(conv->x, conv->weight->shape + 2, &conv->options, sizes));
    sizes[1] = conv->weight->shape[0];
  }
  const float *bias;
  SYN_TRY(syn_vector_of(layer, "bias", conv->bias, sizes[1], 0, &bias));
  SYN_TRY(syn_new_result(layer, sizes, conv->x->rank));
  if (!syn_size(&layer->result)) return SYN_OK;
  const syn_tensor x = as_image(conv->x), weight = as_image(conv->weight),
                   out = as_image(&layer->result);
  const syn_conv_call call = {&x, &weight, bias, &conv->options, &out};
  return conv->output_padding ? syn_convolve_transposed(&call) : syn_convolve_any(&call);
}

static syn_status run(const convolution *conv, syn_tensor *out) {
  return SYN_RUN_LAYER(conv->x, convolve(layer, conv), out);
}

static syn_conv_options for_one_row(const syn_conv1d_options *options) {
  return (syn_conv_options){{1, options->stride},
                            {0, options->padding},
                            {1, options->dilation},
                            options->groups,
                            options->activation};
}

syn_status syn_conv1d(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      const syn_conv1d_options *options, syn_tensor *out) {
  SYN_BEGIN("conv1d", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias), POINTER(options), OUT(out));
  return run(&(convolution){1, x, weight, bias, for_one_row(options)}, out);
}

syn_status syn_conv2d(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      const syn_conv_options *options, syn_tensor *out) {
  SYN_BEGIN("conv2d", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias), POINTER(options), OUT(out));
  return run(&(convolution){2, x, weight, bias, *options}, out);
}

syn_status syn_conv_transpose1d(const syn_tensor *x, const syn_tensor *weight,
                                const syn_tensor *bias, const syn_conv1d_options *options,
                                int32_t output_padding, syn_tensor *out) {
  SYN_BEGIN("conv_transpose1d", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias), POINTER(options),
            OUT(out));
  return run(&(convolution){1, x, weight, bias, for_one_row(options), &output_padding}, out);
}

syn_status syn_conv_transpose2d(const syn_tensor *x, const syn_tensor *weight,
                                const syn_tensor *bias, const syn_conv_options *options,
                                const int32_t *output_padding, syn_tensor *out) {
  SYN_BEGIN("conv_transpose2d", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias), POINTER(options),
            ARRAY(output_padding, 2), OUT(out));
  return run(&(convolution){2, x, weight, bias, *options, output_padding}, out);
}
