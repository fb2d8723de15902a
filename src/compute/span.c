#include "compute/span.h"

#include "kernels/copy.h"

enum { BLOCK_BYTES = SYN_BLOCK * SYN_MAX_WIDTH };

void syn_run_span(syn_map_kernel *kernel, syn_span_sizes sizes, const syn_map_run *run,
                  ptrdiff_t count) {
  syn_map_run part = *run;
  const ptrdiff_t tail = count % SYN_BLOCK;
  part.blocks = count / SYN_BLOCK;
  if (part.blocks) kernel(&part);
  if (!tail) return;

  // Unless the op is in place, a last block may simply repeat part of the one before it.
  bool repeats = part.blocks > 0;
  SYN_UNROLL for (int i = 0; i < SYN_MAX_INPUTS; i++) repeats &= run->in[i] != run->out;
  const ptrdiff_t start = count - (repeats ? SYN_BLOCK : tail);
  _Alignas(SYN_VECTOR) char padded[SYN_MAX_INPUTS + 1][BLOCK_BYTES];
  for (int i = 0; i < SYN_MAX_INPUTS && sizes.in[i]; i++) {
    if (!run->step[i]) continue;
    part.in[i] += start * sizes.in[i];
    if (repeats) continue;
    // Only the vectors that the tail does not fill need zeros.
    for (ptrdiff_t at = tail * sizes.in[i] & -SYN_VECTOR; at < SYN_BLOCK * sizes.in[i];
         at += SYN_VECTOR)
      wasm_v128_store(padded[i] + at, wasm_i32x4_splat(0));
    syn_copy_bytes(padded[i], part.in[i], tail * sizes.in[i]);
    part.in[i] = padded[i];
  }
  char *out = run->out + start * sizes.out;
  part.blocks = 1;
  part.out = repeats ? out : padded[SYN_MAX_INPUTS];
  kernel(&part);
  if (!repeats) syn_copy_bytes(out, part.out, tail * sizes.out);
}

void syn_activate_span(syn_map_kernel *activation, float *values, ptrdiff_t count) {
  const syn_map_run run = {.out = (char *)values, .in = {(char *)values}, .step = {SYN_BLOCK * 4}};
  if (activation) syn_run_span(activation, (syn_span_sizes){4, {4}}, &run, count);
}
