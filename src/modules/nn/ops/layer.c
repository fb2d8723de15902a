#include "modules/nn/ops/layer.h"

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/temporary.h"

syn_status syn_check_layer_dtype(const char *name, const syn_tensor *tensor) {
  SYN_TRY(syn_check_real(tensor->dtype));
  if (tensor->dtype != SYN_FP64) return SYN_OK;
  return SYN_FAIL(DTYPE, "%s is fp64, but layers compute in fp32; convert it with to('fp32')",
                  name);
}

syn_status syn_check_activation(syn_activation activation) {
  if ((unsigned)activation <= SYN_ACTIVATION_TANH) return SYN_OK;
  return SYN_FAIL(ARGUMENT, "%d is not an activation", (int)activation);
}

syn_status syn_open_layer(syn_layer *layer, const syn_tensor *x) {
  layer->dtype = syn_is_half(x->dtype) ? x->dtype : SYN_FP32;
  layer->result = (syn_tensor){0};
  layer->count = 0;
  return syn_check_layer_dtype("the input", x);
}

syn_status syn_close_layer(syn_layer *layer, syn_status status, syn_tensor *out) {
  while (layer->count) syn_release(&layer->kept[--layer->count]);
  const syn_shape shape = syn_shape_of(&layer->result);
  if (status == SYN_OK) return syn_deliver(&layer->result, &shape, layer->dtype, out);
  syn_release(&layer->result);
  return status;
}

syn_tensor *syn_keep(syn_layer *layer) {
  layer->kept[layer->count] = (syn_tensor){0};
  return &layer->kept[layer->count++];
}

syn_status syn_new_result(syn_layer *layer, const int32_t *sizes, int32_t rank) {
  return syn_new_tensor(sizes, rank, SYN_FP32, &layer->result);
}

syn_status syn_floats_of(syn_layer *layer, const syn_tensor *tensor, const float **floats) {
  syn_tensor *dense = syn_keep(layer);
  SYN_TRY(syn_dense_as(tensor, SYN_FP32, dense));
  *floats = syn_data(dense);
  return SYN_OK;
}

syn_status syn_vector_of(syn_layer *layer, const char *name, const syn_tensor *tensor,
                         int32_t length, float absent, const float **floats) {
  const syn_tensor repeated = {.base = &absent, .dtype = SYN_FP32, .rank = 1, .shape = {length}};
  if (tensor) {
    SYN_TRY(syn_check_layer_dtype(name, tensor));
    if (syn_has_shape(tensor, &length, 1)) return syn_floats_of(layer, tensor, floats);
    return SYN_FAIL(SHAPE, "%s must have shape [%d], not %T", name, length, tensor);
  }
  syn_tensor *filled = syn_keep(layer);
  SYN_TRY(syn_copy_as(&repeated, SYN_FP32, filled));
  *floats = filled->base;
  return SYN_OK;
}
