// The product with weights that are packed already, on arguments that have been checked.
#pragma once

#include "compute/gemm.h"

// All are contiguous, and no size is 0.
typedef struct syn_packed_call {
  const float *x;      // [tokens, inputs]
  const float *packed; // [tiles, inputs, syn_packed_width()]
  ptrdiff_t tokens, inputs, outputs;
  const float *bias; // this and the next two may be NULL
  syn_map_kernel *activation;
  const float *residual; // [tokens, outputs], added last
  float *out;
} syn_packed_call;

// The columns in a tile.
static inline int32_t syn_packed_width(void) {
  return (int32_t)syn_float_kernels()->tile_bytes / 4;
}

syn_status syn_run_packed_linear(const syn_packed_call *call);
