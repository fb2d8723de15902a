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

SYN_INLINE void standardise(float *out, const float *x, const float *pairs, const float *shifts) {
  SYN_FOUR(i) {
    const v128_t low = wasm_v128_load(pairs + 8 * i), high = wasm_v128_load(pairs + 8 * i + 4);
    const syn_f32 mean = (syn_f32)syn_low_words(low, high),
                  scale = (syn_f32)wasm_i32x4_shuffle(low, high, 1, 3, 5, 7);
    syn_store(out + 4 * i, (syn_load(x + 4 * i) * 0.5f - mean) * scale + syn_load(shifts + 4 * i));
  }
}

// Rounding must not carry the result beyond its two ends, nor a share of 0 take from an infinity.
SYN_INLINE void blend(float *out, const float *first, const float *second, const float *shares) {
  SYN_FOUR(i) {
    const syn_f32 x = syn_load(first + 4 * i), y = syn_load(second + 4 * i),
                  share = syn_load(shares + 4 * i);
    const syn_f32 mixed =
        syn_smaller(syn_larger(x, y), syn_larger(syn_smaller(x, y), x * (1 - share) + y * share));
    syn_store(out + 4 * i, SYN_SELECT(share == 0, x, mixed));
  }
}

#define TERNARY(name)                                                                              \
  SYN_BLOCK_FN(name##_block,                                                                       \
               name((float *)out, (const float *)a, (const float *)b, (const float *)c))           \
  void syn_##name##_kernel(const syn_map_run *run) { syn_for_blocks(run, 4, name##_block); }
TERNARY(standardise)
TERNARY(blend)
