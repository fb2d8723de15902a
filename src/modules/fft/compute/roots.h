// The roots of unity of one order, each rounded once from about 100 bits.
#pragma once

#include "kernels/reals.h"
#include <synor/tensor.h>

// Only the first eighth of the circle is stored, and the rest are its reflections.
typedef struct syn_fft_roots {
  syn_storage *storage;
  const syn_f64 *octant;
  int64_t order;
  int shift; // angles count in 2^shift eighths of the first root's
} syn_fft_roots;

// On success, release `storage` after use.
syn_status syn_fft_find_roots(int64_t order, syn_fft_roots *roots);

// The two parts of exp(-2πi power / order), for a power below the order.
syn_f64 syn_fft_root(const syn_fft_roots *roots, int64_t power);
