#include "modules/nn/kernels/rectifiers.h"

#include "kernels/floats.h"
#include "kernels/transcendental.h"

// In blocks: what the steps of a kernel pass to each other stays in the first-level cache.
enum { STRIP = 32 };

typedef syn_f32 step_fn(syn_f32 x, syn_f32 second, syn_f32 third, syn_f32 inner);

SYN_INLINE syn_f32 input_of(const syn_map_run *run, int input, ptrdiff_t block, ptrdiff_t vector) {
  return syn_load((const float *)(run->in[input] + block * run->step[input]) + 4 * vector);
}

// Runs `step` on `blocks` blocks from `first` on, with the values at `inner` beside the inputs.
SYN_INLINE void run_step(syn_map_run run, int inputs, ptrdiff_t first, ptrdiff_t blocks,
                         const float *inner, float *out, step_fn *step) {
  for (ptrdiff_t block = 0; block < blocks; block++) {
    SYN_FOUR(i) {
      const ptrdiff_t at = block * SYN_BLOCK + 4 * i;
      const syn_f32 x = input_of(&run, 0, first + block, i);
      syn_store(out + at, step(x, inputs > 1 ? input_of(&run, 1, first + block, i) : x,
                               inputs > 2 ? input_of(&run, 2, first + block, i) : x,
                               inner ? syn_load(inner + at) : x));
    }
  }
}

// Calls the core's kernels between two steps, as copies of them would swell this module.
SYN_INLINE void run_around(const syn_map_run *run, int inputs, step_fn *before,
                           syn_map_kernel *const *kernels, int count, step_fn *after) {
  float inner[STRIP * SYN_BLOCK];
  for (ptrdiff_t first = 0; first < run->blocks; first += STRIP) {
    const ptrdiff_t blocks = syn_min(STRIP, run->blocks - first);
    run_step(*run, inputs, first, blocks, NULL, inner, before);
    for (int i = 0; i < count; i++)
      kernels[i](&(syn_map_run){blocks, (char *)inner, {(char *)inner}, {4 * SYN_BLOCK}});
    run_step(*run, inputs, first, blocks, inner, (float *)run->out + first * SYN_BLOCK, after);
  }
}

#define STEP(name, expression)                                                                     \
  SYN_INLINE syn_f32 name(syn_f32 x, syn_f32 second, syn_f32 third, syn_f32 inner) {               \
    (void)second, (void)third, (void)inner;                                                        \
    return expression;                                                                             \
  }

STEP(leak, SYN_SELECT(x > 0, x, x *second))
void syn_leaky_relu_kernel(const syn_map_run *run) {
  run_step(*run, 2, 0, run->blocks, NULL, (float *)run->out, leak);
}

STEP(swish, x *(syn_smaller(SYN_F32(6), syn_larger(SYN_F32(0), x + 3)) / 6))
void syn_hard_swish_kernel(const syn_map_run *run) {
  run_step(*run, 1, 0, run->blocks, NULL, (float *)run->out, swish);
}

STEP(negative_part, syn_smaller(SYN_F32(0), x))
STEP(join_elu, SYN_SELECT(x > 0, x, inner *second))
void syn_elu_kernel(const syn_map_run *run) {
  run_around(run, 2, negative_part, &syn_expm1_kernels[SYN_FP32], 1, join_elu);
}

// log(1 + e^u) is max(u, 0) + log(1 + e^-|u|), which cannot overflow.
STEP(minus_size, -syn_abs_f32(x *second))
STEP(join_softplus,
     SYN_SELECT(x *second > third, x, (syn_larger(SYN_F32(0), x *second) + inner) / second))
void syn_softplus_kernel(const syn_map_run *run) {
  syn_map_kernel *const kernels[] = {syn_exp_kernels[SYN_FP32], syn_log1p_kernels[SYN_FP32]};
  run_around(run, 3, minus_size, kernels, 2, join_softplus);
}
