// Finds the bins of values. Bin i is slot i + 1; the first and the last slot take what is outside.
#pragma once

#include "base/util.h"

typedef struct syn_bins {
  // Slot i holds the values from bounds[i] to just below bounds[i + 1]. The outer two are NaN.
  double *bounds;
  int32_t slots;
  double scale; // bins for each unit if they are about equal, and else 0
  double slack; // in bins: no edge is this far from where the scale would put it
} syn_bins;

// Fills `bounds`, which has room for `count` + 2, from `count` rising edges.
void syn_init_bins(syn_bins *bins, double *bounds, const double *edges, int32_t count);

// Both arrays have room for a multiple of 4. A NaN goes to slot 0.
void syn_find_slots(const syn_bins *bins, int32_t *slots, const double *values, ptrdiff_t count);
