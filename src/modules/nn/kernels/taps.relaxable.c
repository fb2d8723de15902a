#include "modules/nn/kernels/taps.h"

#include "kernels/floats.h"
#include "modules/nn/kernels/relaxable.h"

static void taps(const syn_taps_run *run) {
  const ptrdiff_t count = run->taps;
  const float *weights = run->weights;
  const int32_t *offsets = run->offsets;
  for (ptrdiff_t at = 0; at < run->count; at += 16) {
    const float *in = run->in + at;
    syn_f32 sums[4];
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) sums[i] = SYN_F32(run->start);
    for (ptrdiff_t tap = 0; tap < count; tap++) {
      const syn_f32 weight = SYN_F32(weights[tap]);
      SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) {
        sums[i] = syn_multiply_add(weight, syn_load(in + offsets[tap] + 4 * i), sums[i]);
      }
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) syn_store(run->out + at + 4 * i, sums[i]);
  }
}

void (*const syn_add_taps)(const syn_taps_run *run) = taps;

syn_any_kernel *syn_nn_relaxable_kernel(int index) {
  SYN_PICK(taps);
  return syn_relaxable_stream_kernel(index);
}
