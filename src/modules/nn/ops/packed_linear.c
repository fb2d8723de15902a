#include "modules/nn/compute/packed_linear.h"

#include "base/dtype.h"
#include "compute/panels.h"
#include "layout/strides.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/ops/layer.h"

static syn_status pack(syn_layer *layer, const syn_tensor *weight) {
  const int32_t outputs = weight->shape[0], inputs = weight->shape[1], width = syn_packed_width();
  const int32_t tiles = (int32_t)syn_ceil_div(outputs, width);
  SYN_TRY(syn_new_result(layer, (const int32_t[]){tiles, inputs, width}, 3));
  layer->dtype = SYN_FP32;
  const syn_window from = syn_window_transposed(syn_first_matrix(weight));
  const ptrdiff_t row_step = (ptrdiff_t)width * 4, tile_step = inputs * row_step;
  const ptrdiff_t whole = weight->dtype == SYN_FP32 && from.col_step == 4 ? outputs / width : 0;
  char *packed = layer->result.base;
  if (whole) syn_pack_rows(packed, tile_step, from.data, from.row_step, inputs, whole, row_step);
  syn_converter converter;
  syn_converter_init(&converter, weight->dtype, SYN_FP32);
  for (ptrdiff_t tile = whole; tile < tiles; tile++) {
    const syn_window to = {packed + tile * tile_step, row_step, 4};
    const ptrdiff_t cols = syn_min(width, outputs - tile * width);
    if (cols < width) memset(to.data, 0, (size_t)tile_step);
    syn_convert_2d(&converter, to, syn_window_at(from, 0, tile * width), inputs, cols);
  }
  return SYN_OK;
}

syn_status syn_pack_weight(const syn_tensor *weight, syn_tensor *out) {
  SYN_BEGIN("pack_weight", TENSOR(weight), OUT(out));
  if (weight->rank != 2 || !syn_size(weight))
    return SYN_FAIL(SHAPE, "weight must be [out, in] and not empty, not %T", weight);
  return SYN_RUN_LAYER(weight, pack(layer, weight), out);
}

static syn_status packed_linear(syn_layer *layer, const syn_tensor *x, const syn_tensor *packed,
                                const syn_tensor *bias, const syn_tensor *residual,
                                syn_packed_call call) {
  if (!x->rank || x->shape[x->rank - 1] != call.inputs)
    return SYN_FAIL(SHAPE, "input %T must end with %d to fit the weight", x, packed->shape[1]);
  syn_shape shape = syn_shape_of(x);
  shape.sizes[shape.rank - 1] = (int32_t)call.outputs;
  if (bias) SYN_TRY(syn_vector_of(layer, "bias", bias, (int32_t)call.outputs, 0, &call.bias));
  if (residual) {
    SYN_TRY(syn_check_layer_dtype("residual", residual));
    if (!syn_has_shape(residual, shape.sizes, shape.rank))
      return SYN_FAIL(SHAPE, "residual must have shape %S, not %T", shape.sizes, shape.rank,
                      residual);
    SYN_TRY(syn_floats_of(layer, residual, &call.residual));
  }
  SYN_TRY(syn_new_result(layer, shape.sizes, shape.rank));
  call.tokens = syn_size(&layer->result) / call.outputs;
  if (!call.tokens) return SYN_OK;
  SYN_TRY(syn_floats_of(layer, x, &call.x));
  SYN_TRY(syn_floats_of(layer, packed, &call.packed));
  call.out = layer->result.base;
  return syn_run_packed_linear(&call);
}

syn_status syn_packed_linear(const syn_tensor *x, const syn_tensor *packed, int32_t outputs,
                             const syn_tensor *bias, syn_activation activation,
                             const syn_tensor *residual, syn_tensor *out) {
  SYN_BEGIN("packed_linear", TENSOR(x), TENSOR(packed), OPTIONAL_TENSOR(bias),
            OPTIONAL_TENSOR(residual), OUT(out));
  SYN_TRY(syn_check_activation(activation));
  const int32_t width = syn_packed_width();
  if (packed->dtype != SYN_FP32 || packed->rank != 3 || !syn_size(packed) || outputs < 1 ||
      packed->shape[2] != width || packed->shape[0] != (outputs - 1) / width + 1)
    return SYN_FAIL(ARGUMENT, "%T is not a weight of %d outputs, packed on this processor", packed,
                    outputs);
  const syn_packed_call call = {.inputs = packed->shape[1],
                                .outputs = outputs,
                                .activation = syn_activation_kernel(activation)};
  return SYN_RUN_LAYER(x, packed_linear(layer, x, packed, bias, residual, call), out);
}
