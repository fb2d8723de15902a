// Counts samples of one or two coordinates by their slots, in one pass.
#pragma once

#include "modules/numpy/kernels/bins.h"
#include <synor/tensor.h>

typedef struct syn_histogram_job {
  int rank;
  syn_bins bins[2];
  // The coordinates, and then the weights. All are contiguous, and those not given are zeroed.
  syn_tensor columns[3];
} syn_histogram_job;

// Makes `totals`, with an axis of slots for each coordinate. They are int32 counts, or the sums of
// the weights in fp64 or int64.
syn_status syn_fill_slots(const syn_histogram_job *job, syn_tensor *totals);
