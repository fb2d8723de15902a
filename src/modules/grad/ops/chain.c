#include <synor/chain.h>

#include "base/dtype.h"
#include "modules/grad/kernels/chain.h"
#include "ops/apply.h"
#include "ops/arguments.h"

syn_status syn_chain(const syn_tensor *gradient, const syn_tensor *derivative, syn_tensor *out) {
  static const syn_elementwise op = {"chain", syn_chain_kernels, SYN_GIVES_FLOAT};
  SYN_BEGIN("chain", OPERAND(gradient), OPERAND(derivative), OUT(out));
  syn_recorder *recorder = syn_recorder_in(out);
  if (recorder) recorder->chain_kernels = syn_chain_kernels;
  return syn_apply(&op, (const syn_tensor *[]){gradient, derivative}, 2, out);
}

syn_status syn_activation_slope(syn_activation activation, const syn_tensor *x, syn_tensor *out) {
  SYN_BEGIN("activation_slope", TENSOR(x), OUT(out));
  const syn_typing typing = {
      syn_slope_kernel(activation), SYN_FP32, SYN_FP32, SYN_FP32, {SYN_FP32}};
  if (!typing.kernel) return SYN_FAIL(ARGUMENT, "the activation must be SiLU or a GELU");
  if (x->dtype != SYN_FP32 && !syn_is_half(x->dtype))
    return SYN_FAIL(DTYPE, "needs fp32 or a half, not %t; convert with to('fp32')", x->dtype);
  return syn_apply_typed(&typing, &x, 1, out);
}
