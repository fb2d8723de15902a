// Two doubles in a vector, on which C's operators work. It also serves as a complex number.
#pragma once

#include "base/simd.h"
#include <math.h>

typedef double syn_pair __attribute__((vector_size(16)));

SYN_INLINE syn_pair syn_load_pair(const double *at) { return (syn_pair)wasm_v128_load(at); }
SYN_INLINE void syn_store_pair(double *at, syn_pair pair) { wasm_v128_store(at, (v128_t)pair); }

SYN_INLINE double syn_larger(double a, double b) { return a > b ? a : b; }

SYN_INLINE syn_pair syn_pair_conjugate(syn_pair z) { return z * (syn_pair){1, -1}; }

// In a loop, `factor` should be the one that stays the same.
SYN_INLINE syn_pair syn_pair_times(syn_pair factor, syn_pair z) {
  return factor[0] * z + (syn_pair){-factor[1], factor[1]} * (syn_pair){z[1], z[0]};
}

// Within a factor of the square root of 2 of the modulus, and far cheaper.
SYN_INLINE double syn_pair_size(syn_pair z) { return fabs(z[0]) + fabs(z[1]); }

SYN_INLINE double syn_pair_square(syn_pair z) { return z[0] * z[0] + z[1] * z[1]; }

// `z` is not zero.
static inline syn_pair syn_pair_over(syn_pair top, syn_pair z) {
  const double size = syn_pair_size(z);
  z /= size;
  return syn_pair_times(syn_pair_conjugate(z), top) / (syn_pair_square(z) * size);
}
