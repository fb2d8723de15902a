#include "modules/nn/kernels/rectifiers.h"

#include "modules/nn/ops/layer.h"
#include "ops/apply.h"
#include <synor/rectifiers.h>

// The kernel takes `x`, and then `count` of the two parameters.
static syn_status rectify(syn_map_kernel *kernel, const syn_tensor *x, int count, double first,
                          double second, syn_tensor *out) {
  syn_layer layer;
  SYN_TRY(syn_open_layer(&layer, x));
  const syn_typing typing = {
      kernel, layer.dtype, SYN_FP32, SYN_FP32, {SYN_FP32, SYN_FP32, SYN_FP32}};
  const syn_tensor *const inputs[] = {x, SYN_REAL(first), SYN_REAL(second)};
  return syn_apply_typed(&typing, inputs, 1 + count, out);
}

syn_status syn_leaky_relu(const syn_tensor *x, double negative_slope, syn_tensor *out) {
  SYN_BEGIN("leaky_relu", TENSOR(x), OUT(out));
  return rectify(syn_leaky_relu_kernel, x, 1, negative_slope, 0, out);
}

syn_status syn_elu(const syn_tensor *x, double alpha, syn_tensor *out) {
  SYN_BEGIN("elu", TENSOR(x), OUT(out));
  return rectify(syn_elu_kernel, x, 1, alpha, 0, out);
}

syn_status syn_softplus(const syn_tensor *x, double beta, double threshold, syn_tensor *out) {
  SYN_BEGIN("softplus", TENSOR(x), OUT(out));
  if (beta == 0) return SYN_FAIL(ARGUMENT, "beta must not be 0");
  return rectify(syn_softplus_kernel, x, 2, beta, threshold, out);
}

syn_status syn_hard_swish(const syn_tensor *x, syn_tensor *out) {
  SYN_BEGIN("hard_swish", TENSOR(x), OUT(out));
  return rectify(syn_hard_swish_kernel, x, 0, 0, 0, out);
}
