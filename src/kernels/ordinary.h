// A faster block for the commonest functions.
#pragma once

#include "kernels/map.h"

// Takes several vectors at once, which share one load of each constant. Those of ordinary numbers
// skip the special cases, and get the same bits.
SYN_INLINE void syn_map_ordinary(char *out, const char *a, const char *b, ptrdiff_t size,
                                 syn_vector_fn *is_ordinary, syn_vector_fn *ordinary,
                                 syn_vector_fn *general) {
  const ptrdiff_t group = size == 4 ? 4 : 2, step = group * SYN_VECTOR;
  for (const char *end = a + size * SYN_VECTOR; a != end; a += step, b += step, out += step) {
    v128_t x[4], y[4], all = wasm_i32x4_splat(-1);
    SYN_UNROLL for (ptrdiff_t i = 0; i < group; i++) {
      x[i] = wasm_v128_load(a + i * SYN_VECTOR);
      y[i] = wasm_v128_load(b + i * SYN_VECTOR);
      all = wasm_v128_and(all, is_ordinary(x[i], y[i]));
    }
    if (!wasm_i32x4_all_true(all)) {
      syn_map_rolled(out, a, b, group, general);
      continue;
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < group; i++) x[i] = ordinary(x[i], y[i]);
    SYN_UNROLL for (ptrdiff_t i = 0; i < group; i++) wasm_v128_store(out + i * SYN_VECTOR, x[i]);
  }
}
