// Evenly spaced values.
#pragma once

#include <synor/tensor.h>

// Element i is start + i * step, rounded down if asked; or, wrapping, first + i * stride.
typedef struct syn_ramp {
  bool is_whole, floors;
  bool is_halved; // `start` and `step` are, as the whole range would overflow
  double start, step;
  uint64_t first, stride;
} syn_ramp;

// `out` is contiguous.
void syn_fill_ramp(const syn_tensor *out, const syn_ramp *ramp);
