// Pooling and resizing.
#include "compute/copy.h"
#include "compute/map.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/nn/compute/padding.h"
#include "modules/nn/compute/pool.h"
#include "modules/nn/compute/resample.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/ops/layer.h"
#include "modules/nn/ops/windows.h"
#include <math.h>
#include <synor/synor.h>

// Makes `*x` fp32, and pads it with `value`.
static syn_status pad_image(syn_layer *layer, const syn_tensor **x, const int32_t *padding,
                            double value) {
  syn_tensor *padded = syn_keep(layer);
  SYN_TRY(syn_pad_image(*x, padding, padding, value, padded));
  *x = padded;
  return SYN_OK;
}

// Reduces windows of rows, and then windows of columns.
static syn_status pool(syn_layer *layer, syn_reduce_op op, const syn_tensor *x,
                       const syn_pool_options *options) {
  const int32_t *size = options->size, *stride = options->stride, *padding = options->padding;
  int32_t sizes[4];
  SYN_TRY(syn_count_pools(x, options, sizes));
  if (syn_has_squares(options, sizes)) {
    syn_tensor *dense = syn_keep(layer);
    SYN_TRY(syn_dense_as(x, SYN_FP32, dense));
    SYN_TRY(syn_new_result(layer, sizes, 4));
    syn_pool_squares(op == SYN_MAX, dense, &layer->result);
    return SYN_OK;
  }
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
    const double at = mode == SYN_RESAMPLING_NEAREST ? syn_nearest_place(i, x->shape[axis], count)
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
  SYN_TRY(syn_check_image(x, 2));
  SYN_TRY(syn_check_sizes("the size", size, 2, 1));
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
  if (mode == SYN_RESAMPLING_BICUBIC)
    return syn_resample(x, height, width, mode, false, false, out);
  SYN_BEGIN("interpolate", TENSOR(x), OUT(out));
  const int32_t size[] = {height, width};
  return SYN_RUN_LAYER(x, interpolate(layer, x, size, mode), out);
}
