#include "compute/gemm.h"
#include "layout/strides.h"
#include "modules/nn/compute/quantized_linear.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/ops/layer.h"
#include "modules/nn/ops/quantized.h"

// Checks the input against a weight of `sizes`, and makes the result.
static syn_status open_linear(syn_layer *layer, const syn_tensor *x, const int32_t *sizes,
                              syn_activation activation) {
  SYN_TRY(syn_check_activation(activation));
  if (!x->rank || x->shape[x->rank - 1] != sizes[1])
    return SYN_FAIL(SHAPE, "input %T must end with %d to fit weight %S, which is [out, in]", x,
                    sizes[1], sizes, 2);
  syn_shape shape = syn_shape_of(x);
  shape.sizes[shape.rank - 1] = sizes[0];
  return syn_new_result(layer, shape.sizes, shape.rank);
}

static syn_tensor matrix_at(const float *values, int32_t rows, int32_t cols) {
  return (syn_tensor){.base = (void *)values,
                      .dtype = SYN_FP32,
                      .rank = 2,
                      .shape = {rows, cols},
                      .strides = {cols, 1}};
}

static syn_status linear(syn_layer *layer, const syn_tensor *x, const syn_tensor *weight,
                         const syn_tensor *bias, syn_activation activation) {
  const int32_t outputs = weight->shape[0];
  const float *inputs, *shifts = NULL;
  SYN_TRY(open_linear(layer, x, weight->shape, activation));
  if (bias) SYN_TRY(syn_vector_of(layer, "bias", bias, outputs, 0, &shifts));
  if (!syn_size(&layer->result)) return SYN_OK;
  SYN_TRY(syn_floats_of(layer, x, &inputs));
  const int32_t tokens = syn_size(&layer->result) / outputs;
  const syn_tensor a = matrix_at(inputs, tokens, weight->shape[1]),
                   row = matrix_at(shifts, 1, outputs);
  const syn_tensor c = matrix_at(layer->result.base, tokens, outputs);
  syn_tensor b = *weight;
  syn_swap_axes(&b, 0, 1);
  return syn_gemm(&(syn_product){&a, &b, &c, SYN_FP32, 1, 0, bias ? &row : NULL,
                                 syn_activation_kernel(activation)});
}

static syn_status quantized_linear(syn_layer *layer, const syn_tensor *x,
                                   const syn_quantized *weight, const syn_tensor *bias,
                                   syn_activation activation) {
  SYN_TRY(open_linear(layer, x, (const int32_t[]){weight->rows, weight->cols}, activation));
  syn_linear_call call = {.inputs = weight->cols,
                          .outputs = weight->rows,
                          .activation = syn_activation_kernel(activation),
                          .out = layer->result.base};
  SYN_TRY(syn_vector_of(layer, "bias", bias, weight->rows, 0, &call.bias));
  if (!syn_size(&layer->result)) return SYN_OK;
  call.tokens = syn_size(&layer->result) / weight->rows;
  SYN_TRY(syn_floats_of(layer, x, &call.x));
  return syn_run_quantized_linear(&call, weight);
}

syn_status syn_linear(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                      syn_activation activation, syn_tensor *out) {
  SYN_BEGIN("linear", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias), OUT(out));
  if (weight->rank != 2) return SYN_FAIL(SHAPE, "weight must be [out, in], not %T", weight);
  SYN_TRY(syn_check_layer_dtype("weight", weight));
  return SYN_RUN_LAYER(x, linear(layer, x, weight, bias, activation), out);
}

syn_status syn_quantized_linear(const syn_tensor *x, const syn_quantized *weight,
                                const syn_tensor *bias, syn_activation activation,
                                syn_tensor *out) {
  SYN_BEGIN("quantized_linear", TENSOR(x), POINTER(weight), OPTIONAL_TENSOR(bias), OUT(out));
  SYN_TRY(syn_check_quantized(weight));
  return SYN_RUN_LAYER(x, quantized_linear(layer, x, weight, bias, activation), out);
}
