// Convolution, pooling and resizing.
#include "compute/copy.h"
#include "compute/map.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/nn/compute/conv.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/ops/layer.h"
#include <math.h>
#include <synor/synor.h>

static syn_status check_image(const syn_tensor *x) {
  if (x->rank == 4 && x->shape[2] && x->shape[3]) return SYN_OK;
  return SYN_FAIL(SHAPE,
                  "needs [batch, channels, height, width], with some pixels, not %T; add a batch "
                  "with unsqueeze(0)",
                  x);
}

static syn_status check_pair(const char *name, const int32_t *pair, int32_t least) {
  if (pair[0] >= least && pair[1] >= least) return SYN_OK;
  return SYN_FAIL(ARGUMENT, "%s must be %d or more, not %S", name, least, pair, 2);
}

// Sets `sizes` to that of `x`, with the height and width that windows of `window` give.
static syn_status count_windows(const syn_tensor *x, const int32_t *window,
                                const syn_conv_options *options, int32_t sizes[4]) {
  SYN_TRY(check_pair("the window", window, 1));
  SYN_TRY(check_pair("stride", options->stride, 1));
  SYN_TRY(check_pair("padding", options->padding, 0));
  SYN_TRY(check_pair("dilation", options->dilation, 1));
  memcpy(sizes, x->shape, 4 * sizeof *sizes);
  for (int i = 0; i < 2; i++) {
    const int64_t padded = x->shape[2 + i] + 2 * (int64_t)options->padding[i];
    const int64_t span = (int64_t)options->dilation[i] * (window[i] - 1) + 1;
    if (padded > SYN_MAX_SIZE)
      return SYN_FAIL(SHAPE, "padding %S is past the limit of a tensor", options->padding, 2);
    if (span > padded)
      return SYN_FAIL(SHAPE, "window %S spans %l, but input %T has only %l with its padding",
                      window, 2, span, x, padded);
    sizes[2 + i] = (int32_t)((padded - span) / options->stride[i] + 1);
  }
  return SYN_OK;
}

// Makes `*x` fp32, and pads it with `value`.
static syn_status pad_sides(syn_layer *layer, const syn_tensor **x, const int32_t *before,
                            const int32_t *after, double value) {
  if ((*x)->dtype != SYN_FP32) {
    syn_tensor *floats = syn_keep(layer);
    SYN_TRY(syn_copy_as(*x, SYN_FP32, floats));
    *x = floats;
  }
  if (!before[0] && !before[1] && !after[0] && !after[1]) return SYN_OK;
  const int32_t widths[] = {0, 0, 0, 0, before[0], after[0], before[1], after[1]};
  syn_tensor *padded = syn_keep(layer);
  SYN_TRY(syn_pad(*x, widths, 4, SYN_REAL(value), padded));
  *x = padded;
  return SYN_OK;
}

static syn_status pad_image(syn_layer *layer, const syn_tensor **x, const int32_t *padding,
                            double value) {
  return pad_sides(layer, x, padding, padding, value);
}

static syn_status convolve_by_winograd(syn_layer *layer, syn_conv_call call) {
  const int32_t *padding = call.options->padding, *sizes = call.out->shape + 2;
  const int32_t after[] = {padding[0] + sizes[0] % 2, padding[1] + sizes[1] % 2};
  SYN_TRY(pad_sides(layer, &call.x, padding, after, 0));
  if (call.x->strides[3] != 1) {
    syn_tensor *dense = syn_keep(layer);
    SYN_TRY(syn_dense_as(call.x, SYN_FP32, dense));
    call.x = dense;
  }
  return syn_run_winograd_conv(&call);
}

static syn_status convolve(syn_layer *layer, const syn_tensor *x, const syn_tensor *weight,
                           const syn_tensor *bias, const syn_conv_options *options) {
  const int32_t groups = options->groups;
  SYN_TRY(check_image(x));
  SYN_TRY(syn_check_layer_dtype("weight", weight));
  SYN_TRY(syn_check_activation(options->activation));
  if (groups < 1) return SYN_FAIL(ARGUMENT, "groups must be 1 or more, not %d", groups);
  if (weight->rank != 4 || (int64_t)weight->shape[1] * groups != x->shape[1] ||
      weight->shape[0] % groups)
    return SYN_FAIL(SHAPE,
                    "weight %T does not fit input %T with groups = %d; it is [out, in / groups, "
                    "height, width], and groups must divide out",
                    weight, x, groups);
  int32_t sizes[4];
  SYN_TRY(count_windows(x, weight->shape + 2, options, sizes));
  sizes[1] = weight->shape[0];
  syn_tensor *dense = syn_keep(layer);
  syn_conv_call call = {x, dense, NULL, options, &layer->result};
  SYN_TRY(syn_vector_of(layer, "bias", bias, sizes[1], 0, &call.bias));
  SYN_TRY(syn_new_result(layer, sizes, 4));
  if (!syn_size(&layer->result)) return SYN_OK;
  // With more filters for each channel, panels of them share their loads.
  const bool is_depthwise = weight->shape[1] == 1 && sizes[1] / groups < 4;
  SYN_TRY(syn_dense_as(weight, is_depthwise ? SYN_FP32 : weight->dtype, dense));
  if (syn_suits_winograd(&call)) return convolve_by_winograd(layer, call);
  SYN_TRY(pad_image(layer, &call.x, is_depthwise ? (const int32_t[]){0, 0} : options->padding, 0));
  return is_depthwise ? syn_run_depthwise_conv(&call) : syn_run_conv(&call);
}

syn_status syn_conv2d(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      const syn_conv_options *options, syn_tensor *out) {
  SYN_BEGIN("conv2d", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias), POINTER(options), OUT(out));
  return SYN_RUN_LAYER(x, convolve(layer, x, weight, bias, options), out);
}

// Reduces windows of rows, and then windows of columns.
static syn_status pool(syn_layer *layer, syn_reduce_op op, const syn_tensor *x,
                       const syn_pool_options *options) {
  const int32_t *size = options->size, *stride = options->stride, *padding = options->padding;
  int32_t sizes[4];
  SYN_TRY(check_image(x));
  SYN_TRY(count_windows(
      x, size, &(syn_conv_options){{stride[0], stride[1]}, {padding[0], padding[1]}, {1, 1}},
      sizes));
  if (padding[0] > size[0] / 2 || padding[1] > size[1] / 2)
    return SYN_FAIL(ARGUMENT, "padding %S must be at most half of size %S", padding, 2, size, 2);
  SYN_TRY(pad_image(layer, &x, padding, op == SYN_MAX ? -INFINITY : 0));
  for (int32_t i = 0; i < 2; i++) {
    syn_tensor *windows = syn_keep(layer), *reduced = i ? &layer->result : syn_keep(layer);
    SYN_TRY(syn_unfold(x, 2 + i, size[i], stride[i], windows));
    SYN_TRY(syn_reduce(op, windows, &(syn_reduce_options){SYN_LIST(4)}, reduced));
    x = reduced;
  }
  return SYN_OK;
}

syn_status syn_max_pool2d(const syn_tensor *x, const syn_pool_options *options, syn_tensor *out) {
  SYN_BEGIN("max_pool2d", TENSOR(x), POINTER(options), OUT(out));
  return SYN_RUN_LAYER(x, pool(layer, SYN_MAX, x, options), out);
}

syn_status syn_avg_pool2d(const syn_tensor *x, const syn_pool_options *options, syn_tensor *out) {
  SYN_BEGIN("avg_pool2d", TENSOR(x), POINTER(options), OUT(out));
  return SYN_RUN_LAYER(x, pool(layer, SYN_MEAN, x, options), out);
}

static syn_status resample(syn_layer *layer, const syn_tensor *x, int32_t axis, int32_t count,
                           syn_resampling mode, syn_tensor *resized) {
  syn_tensor *table = syn_keep(layer);
  SYN_TRY(syn_new_tensor((const int32_t[]){3, count}, 2, SYN_INT32, table));
  int32_t *before = table->base, *after = before + count;
  float *shares = (float *)(after + count);
  const int32_t last = x->shape[axis] - 1;
  for (int32_t i = 0; i < count; i++) {
    // PyTorch finds the nearest in fp32, and a pixel's edge can fall either way.
    const double at = mode == SYN_RESAMPLING_NEAREST
                          ? (float)i * ((float)x->shape[axis] / (float)count)
                          : (i + 0.5) * x->shape[axis] / count - 0.5;
    before[i] = at < 0 ? 0 : at < last ? (int32_t)at : last;
    after[i] = before[i] + (before[i] < last);
    shares[i] = at < 0 ? 0 : (float)(at - before[i]);
  }
  syn_tensor row = {
      .base = before, .dtype = SYN_INT32, .rank = 1, .shape = {count}, .strides = {1}};
  SYN_TRY(syn_take(x, &row, axis, resized));
  if (mode == SYN_RESAMPLING_NEAREST) return SYN_OK;
  syn_tensor *others = syn_keep(layer);
  row.base = after;
  SYN_TRY(syn_take(x, &row, axis, others));
  row.base = shares;
  row.dtype = SYN_FP32;
  if (axis == 2) syn_append_axis(&row, 1, 0);
  syn_map_apart(&(syn_map_call){syn_blend_kernel,
                                4,
                                {resized, resized, others, &row},
                                {SYN_FP32, SYN_FP32, SYN_FP32, SYN_FP32}});
  return SYN_OK;
}

static syn_status interpolate(syn_layer *layer, const syn_tensor *x, const int32_t *size,
                              syn_resampling mode) {
  SYN_TRY(check_image(x));
  SYN_TRY(check_pair("the size", size, 1));
  if ((unsigned)mode > SYN_RESAMPLING_BILINEAR)
    return SYN_FAIL(ARGUMENT, "%d is not a mode", (int)mode);
  SYN_TRY(syn_new_layout((const int32_t[]){x->shape[0], x->shape[1], size[0], size[1]}, 4, SYN_FP32,
                         &(syn_tensor){0}));
  SYN_TRY(pad_image(layer, &x, (const int32_t[]){0, 0}, 0));
  // Picking columns is the slower step, so it gets the fewer rows.
  const int32_t first = size[0] < x->shape[2] ? 0 : 1;
  syn_tensor *halfway = syn_keep(layer);
  SYN_TRY(resample(layer, x, 2 + first, size[first], mode, halfway));
  return resample(layer, halfway, 3 - first, size[1 - first], mode, &layer->result);
}

syn_status syn_interpolate(const syn_tensor *x, int32_t height, int32_t width, syn_resampling mode,
                           syn_tensor *out) {
  SYN_BEGIN("interpolate", TENSOR(x), OUT(out));
  const int32_t size[] = {height, width};
  return SYN_RUN_LAYER(x, interpolate(layer, x, size, mode), out);
}
