// Activations, softmax and the norms.
#include "compute/copy.h"
#include "compute/map.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/nn/compute/rows.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/ops/layer.h"
#include "modules/nn/ops/norms.h"
#include "ops/apply.h"

syn_status syn_activate(syn_activation activation, const syn_tensor *x, syn_tensor *out) {
  SYN_BEGIN("activate", TENSOR(x), OUT(out));
  syn_layer layer;
  SYN_TRY(syn_check_activation(activation));
  SYN_TRY(syn_open_layer(&layer, x));
  const syn_typing typing = {
      syn_activation_kernel(activation), layer.dtype, SYN_FP32, SYN_FP32, {SYN_FP32}};
  return syn_apply_typed(&typing, &x, 1, out);
}

static syn_status run_on_rows(syn_layer *layer, syn_row_kernel *kernel, const syn_tensor *x,
                              syn_row_run run) {
  SYN_TRY(syn_new_result(layer, x->shape, x->rank));
  if (!syn_size(x)) return SYN_OK;
  run.in = run.out = layer->result.base;
  run.count = x->rank ? x->shape[x->rank - 1] : 1;
  if (x->dtype == SYN_FP32 && syn_is_contiguous(x))
    run.in = syn_data(x);
  else
    syn_copy_into(&layer->result, x);
  syn_for_rows(kernel, run, syn_size(x) / run.count, 0, 1);
  return SYN_OK;
}

static syn_status softmax(syn_layer *layer, syn_row_kernel *kernel, const syn_tensor *x,
                          int32_t axis) {
  const int32_t last = (int32_t)syn_max(x->rank - 1, 0);
  SYN_TRY(syn_resolve_axis(&axis, last + 1));
  syn_tensor turned = *x;
  syn_swap_axes(&turned, axis, last);
  SYN_TRY(run_on_rows(layer, kernel, &turned, (syn_row_run){0}));
  if (axis == last) return SYN_OK;
  syn_tensor *rows = syn_keep(layer);
  *rows = layer->result;
  syn_swap_axes(rows, axis, last);
  return syn_copy_as(rows, SYN_FP32, &layer->result);
}

syn_status syn_softmax(const syn_tensor *x, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("softmax", TENSOR(x), OUT(out));
  return SYN_RUN_LAYER(x, softmax(layer, syn_softmax_row, x, axis), out);
}

syn_status syn_log_softmax(const syn_tensor *x, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("log_softmax", TENSOR(x), OUT(out));
  return SYN_RUN_LAYER(x, softmax(layer, syn_log_softmax_row, x, axis), out);
}

static syn_status norm(syn_layer *layer, syn_row_kernel *kernel, const syn_tensor *x,
                       const syn_tensor *weight, const syn_tensor *bias, double eps) {
  SYN_TRY(syn_check_eps(eps));
  SYN_TRY(syn_check_rows(x));
  syn_row_run run = {.eps = (float)eps};
  SYN_TRY(syn_vector_of(layer, "weight", weight, x->shape[x->rank - 1], 1, &run.scales));
  if (kernel == syn_layer_norm_row)
    SYN_TRY(syn_vector_of(layer, "bias", bias, x->shape[x->rank - 1], 0, &run.shifts));
  return run_on_rows(layer, kernel, x, run);
}

syn_status syn_layer_norm(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                          double eps, syn_tensor *out) {
  SYN_BEGIN("layer_norm", TENSOR(x), OPTIONAL_TENSOR(weight), OPTIONAL_TENSOR(bias), OUT(out));
  return SYN_RUN_LAYER(x, norm(layer, syn_layer_norm_row, x, weight, bias, eps), out);
}

syn_status syn_rms_norm(const syn_tensor *x, const syn_tensor *weight, double eps,
                        syn_tensor *out) {
  SYN_BEGIN("rms_norm", TENSOR(x), OPTIONAL_TENSOR(weight), OUT(out));
  return SYN_RUN_LAYER(x, norm(layer, syn_rms_norm_row, x, weight, NULL, eps), out);
}

static syn_status batch_norm(syn_layer *layer, const syn_tensor *x,
                             const syn_tensor *const given[4], double eps) {
  enum { MEAN, VARIANCE, WEIGHT, BIAS };
  static const char *const names[] = {"mean", "variance", "weight", "bias"};
  SYN_TRY(syn_check_eps(eps));
  SYN_TRY(syn_check_channels(x, 1));
  const int32_t channels = x->shape[1];
  const float *values[4];
  for (int i = 0; i < 4; i++)
    SYN_TRY(syn_vector_of(layer, names[i], given[i], channels, i == WEIGHT, &values[i]));
  // Folded into the bias, the mean would cancel the digits of values near it. Halves cannot
  // overflow.
  syn_tensor *pairs = syn_keep(layer);
  SYN_TRY(syn_new_tensor(&channels, 1, SYN_UINT64, pairs));
  float *pair = pairs->base;
  for (int32_t i = 0; i < channels; i++) {
    *pair++ = values[MEAN][i] / 2;
    *pair++ = (float)(2.0 * values[WEIGHT][i] / __builtin_sqrt(values[VARIANCE][i] + eps));
  }
  while (pairs->rank < x->rank - 1) syn_append_axis(pairs, 1, 0);
  syn_tensor shift = syn_borrow(pairs);
  shift.base = (void *)values[BIAS];
  shift.dtype = SYN_FP32;
  SYN_TRY(syn_new_result(layer, x->shape, x->rank));
  syn_map_apart(&(syn_map_call){syn_standardise_kernel,
                                4,
                                {&layer->result, x, pairs, &shift},
                                {SYN_FP32, SYN_FP32, SYN_UINT64, SYN_FP32}});
  return SYN_OK;
}

syn_status syn_batch_norm(const syn_tensor *x, const syn_tensor *mean, const syn_tensor *variance,
                          const syn_tensor *weight, const syn_tensor *bias, double eps,
                          syn_tensor *out) {
  SYN_BEGIN("batch_norm", TENSOR(x), TENSOR(mean), TENSOR(variance), OPTIONAL_TENSOR(weight),
            OPTIONAL_TENSOR(bias), OUT(out));
  const syn_tensor *const given[] = {mean, variance, weight, bias};
  return SYN_RUN_LAYER(x, batch_norm(layer, x, given, eps), out);
}
