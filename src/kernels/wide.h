// Doubles with more digits, for functions that must round only once.
#pragma once

#include "kernels/reals.h"

// A number as the sum of two, of which `low` is much the smaller.
typedef struct syn_wide {
  syn_f64 high, low;
} syn_wide;

// Exact, where `high` is the larger or the sum needs no rounding.
SYN_INLINE syn_wide syn_wide_sum(syn_f64 high, syn_f64 low) {
  const syn_f64 sum = high + low;
  return (syn_wide){sum, high - sum + low};
}

// The first 26 bits, so that products of two are exact.
SYN_INLINE syn_f64 syn_head_of(syn_f64 x) { return (syn_f64)((syn_u64)x >> 27 << 27); }
