// Conversions between dtypes. The 240 pairs share a few dozen kernels by going in hops.
#pragma once

#include "kernels/map.h"

typedef struct syn_cast_hop {
  syn_map_kernel *kernel; // NULL when the bits stay as they are
  syn_dtype result;
} syn_cast_hop;

// The first hop on the way from `from` to a different dtype `to`. From a complex dtype to a real
// one it takes the real part, which ops refuse beforehand with syn_check_cast.
syn_cast_hop syn_next_hop(syn_dtype from, syn_dtype to);
