// Reducers of the known elements, which are those that are not NaN.
#pragma once

#include "kernels/reduce.h"

typedef enum syn_known_total {
  SYN_KNOWN_COUNT,
  SYN_KNOWN_OFFSET, // the sum of the distances from the center
  SYN_KNOWN_SPREAD, // the sum of their squares
  SYN_KNOWN_MIN,
  SYN_KNOWN_MAX,
} syn_known_total;

// `lanes` is fp32 or fp64, and the totals have it too. The reducer may point to itself.
void syn_init_known_reducer(syn_reducer *reducer, syn_known_total total, syn_dtype lanes);
