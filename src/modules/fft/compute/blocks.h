// Blocks of packs, which the passes work on in the cache.
#pragma once

#include "compute/scratch.h"
#include "modules/fft/compute/plan.h"

enum {
  // Two blocks of this many packs stay in the first-level cache.
  BLOCK_PACKS = 256,
  // A block of columns is at least this many packs wide, to use whole cache lines.
  LEAST_RUN = 8,
  // Keeps the two blocks out of each other's cache sets.
  STAGGER = 2048 + 320,
};

static inline syn_work work_of(const syn_fft_layout *plan, ptrdiff_t length, ptrdiff_t lines) {
  return (syn_work)length * lines * plan->kernels->width / 4;
}

// The passes go back and forth between the blocks. Gives the one that has the result.
static inline char *run_passes(const syn_fft_layout *plan, syn_fft_stage stage, ptrdiff_t run,
                               char *block, char *spare) {
  const char *twiddles = plan->tables + stage.twiddles;
  for (ptrdiff_t rest = stage.length; rest > 1;) {
    const ptrdiff_t radix = syn_fft_radix(rest);
    rest /= radix;
    plan->kernels->passes[radix > 8 ? 0 : radix](block, spare, rest, run, twiddles, radix);
    twiddles += (rest * (radix - 1) + syn_fft_has_roots(radix) * radix) * plan->kernels->width;
    run *= radix;
    char *const filled = spare;
    spare = block;
    block = filled;
  }
  return block;
}
