// Attention, and rotary positions.
#include "modules/nn/compute/attention.h"

#include "compute/map.h"
#include "compute/temporary.h"
#include "kernels/powers.h"
#include "kernels/transcendental.h"
#include "modules/nn/compute/rows.h"
#include "modules/nn/ops/attention.h"
#include "modules/nn/ops/layer.h"
#include <float.h>

static syn_status attend(syn_layer *layer, syn_attention_call call, const double *scale,
                         syn_tensor *weights) {
  const int32_t *sizes = call.q->shape;
  SYN_TRY(syn_check_heads(call.q, call.k, call.v));
  SYN_TRY(syn_check_layer_dtype("k", call.k));
  SYN_TRY(syn_check_layer_dtype("v", call.v));
  SYN_TRY(syn_scale_of_scores(scale, sizes[3], &call.scale));
  syn_tensor k = *call.k, v = *call.v, mask;
  if (call.mask) {
    SYN_TRY(syn_spread_mask(call.mask, &(syn_shape){4, {sizes[0], sizes[1], sizes[2], k.shape[2]}},
                            &mask));
    call.mask = &mask;
  }
  SYN_TRY(syn_new_result(layer, (const int32_t[]){sizes[0], sizes[1], sizes[2], v.shape[3]}, 4));
  if (weights) {
    if (!v.shape[3]) return SYN_FAIL(SHAPE, "v is %T, and needs a dim of 1 or more", &v);
    SYN_TRY(syn_new_tensor((const int32_t[]){sizes[0], sizes[1], sizes[2], k.shape[2]}, 4, SYN_FP32,
                           weights));
    call.weights = weights->base;
  }
  if (!syn_size(&layer->result) || !k.shape[2]) {
    memset(layer->result.base, 0, (size_t)syn_size(&layer->result) * 4);
    return SYN_OK;
  }
  if (k.shape[0] == 1) k.strides[0] = v.strides[0] = 0;
  call.k = &k;
  call.v = &v;
  call.out = layer->result.base;
  return weights ? syn_attend_quickly(&call) : syn_run_attention(&call);
}

syn_status syn_attention(const syn_tensor *q, const syn_tensor *k, const syn_tensor *v,
                         const syn_tensor *mask, bool is_causal, const double *scale,
                         syn_tensor *out) {
  SYN_BEGIN("attention", TENSOR(q), TENSOR(k), TENSOR(v), OPTIONAL_TENSOR(mask), OUT(out));
  return SYN_RUN_LAYER(
      q, attend(layer, (syn_attention_call){q, k, v, mask, is_causal}, scale, NULL), out);
}

syn_status syn_attention_with_weights(const syn_tensor *q, const syn_tensor *k, const syn_tensor *v,
                                      const syn_tensor *mask, const double *scale, syn_tensor *out,
                                      syn_tensor *weights) {
  SYN_BEGIN("attention_with_weights", TENSOR(q), TENSOR(k), TENSOR(v), OPTIONAL_TENSOR(mask),
            OUT(out), RESULT(weights));
  syn_tensor found = {0};
  const syn_status status =
      SYN_RUN_LAYER(q, attend(layer, (syn_attention_call){q, k, v, mask}, scale, &found), out);
  if (status == SYN_OK)
    *weights = found;
  else
    syn_release(&found);
  return status;
}

static syn_status rope(syn_layer *layer, const syn_tensor *x, int32_t offset, double base) {
  if (x->rank < 2 || x->shape[x->rank - 1] % 2)
    return SYN_FAIL(SHAPE, "needs [..., length, dim] with an even dim, not %T", x);
  if (!(base > 0 && base <= DBL_MAX)) return SYN_FAIL(ARGUMENT, "base must be finite and above 0");
  SYN_TRY(syn_new_result(layer, x->shape, x->rank));
  if (!syn_size(x)) return SYN_OK;
  const int32_t length = x->shape[x->rank - 2], half = x->shape[x->rank - 1] / 2;
  const int32_t sizes[] = {length, half};
  // fp32 angles would lose three digits by position 1000.
  syn_tensor *angles = syn_keep(layer), *cosines = syn_keep(layer), *sines = syn_keep(layer);
  SYN_TRY(syn_new_tensor(sizes, 2, SYN_FP64, angles));
  SYN_TRY(syn_new_tensor(sizes, 2, SYN_FP32, cosines));
  SYN_TRY(syn_new_tensor(sizes, 2, SYN_FP32, sines));
  // The C library's pow would bring its tables into everybody's download.
  double ratio = base, exponent = -1.0 / half;
  const syn_tensor step = {.base = &ratio, .dtype = SYN_FP64},
                   power = {.base = &exponent, .dtype = SYN_FP64};
  syn_map_apart(&(syn_map_call){
      syn_pow_kernels[SYN_FP64], 3, {&step, &step, &power}, {SYN_FP64, SYN_FP64, SYN_FP64}});
  double *angle = angles->base;
  for (int32_t position = 0; position < length; position++) {
    double turn = (double)offset + position;
    for (int32_t i = 0; i < half; i++, turn *= ratio) *angle++ = turn;
  }
  syn_map_apart(
      &(syn_map_call){syn_cos_kernels[SYN_FP64], 2, {cosines, angles}, {SYN_FP64, SYN_FP64}});
  syn_map_apart(
      &(syn_map_call){syn_sin_kernels[SYN_FP64], 2, {sines, angles}, {SYN_FP64, SYN_FP64}});
  syn_row_run run = {layer->result.base, NULL, 2 * half, cosines->base, sines->base};
  SYN_TRY(syn_floats_of(layer, x, &run.in));
  syn_for_rows(syn_rotate_row, run, syn_size(x) / run.count, half, length);
  return SYN_OK;
}

syn_status syn_rope(const syn_tensor *x, int32_t offset, double base, syn_tensor *out) {
  SYN_BEGIN("rope", TENSOR(x), OUT(out));
  return SYN_RUN_LAYER(x, rope(layer, x, offset, base), out);
}
