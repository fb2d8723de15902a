#include "modules/nn/kernels/activations.h"

#include "kernels/floats.h"
#include "kernels/transcendental.h"
#include "modules/nn/kernels/exponentials.h"

SYN_UNARY(relu_kernel, 4, (v128_t)syn_larger(SYN_F32(0), (syn_f32)a))

#define WITH_CONSTANTS(name)                                                                       \
  static void name##_kernel(const syn_map_run *run) { syn_exponentials.name(run, &syn_exp_table); }
WITH_CONSTANTS(sigmoid)
WITH_CONSTANTS(silu)
WITH_CONSTANTS(gelu)
WITH_CONSTANTS(gelu_tanh)

syn_map_kernel *syn_activation_kernel(syn_activation activation) {
  static syn_map_kernel *const kernels[] = {NULL,        relu_kernel, sigmoid_kernel,
                                            silu_kernel, gelu_kernel, gelu_tanh_kernel};
  return activation == SYN_ACTIVATION_TANH ? syn_tanh_kernels[SYN_FP32] : kernels[activation];
}

#define TERNARY(name, expression)                                                                  \
  SYN_BLOCK_KERNEL(                                                                                \
      name, 4, SYN_FOUR(i) {                                                                       \
        const syn_f32 x = syn_load((const float *)a + 4 * i),                                      \
                      y = syn_load((const float *)b + 4 * i);                                      \
        const syn_f32 z = syn_load((const float *)c + 4 * i);                                      \
        syn_store((float *)out + 4 * i, expression);                                               \
      })                                                                                           \
  void syn_##name##_kernel(const syn_map_run *run) { name(run); }
TERNARY(affine, x *y + z)
TERNARY(blend, x * (1 - z) + y * z)
