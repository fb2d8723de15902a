// The kernels for packed weights, which are too large for the caches and come from memory.
#pragma once

#include "kernels/gemm.h"

#define SYN_STRIPS 4
#define SYN_STRIP_COLS 8

// A tile kernel that also reads a byte at each step, from `ahead` on. Wasm has no prefetch, and
// this brings in the next weights while it multiplies these.
typedef void syn_streaming_kernel(const syn_tile_run *run, const char *ahead, ptrdiff_t step);

// One row times strips of columns that lie far apart, so that memory serves several streams at
// once. The sums have the bits that a tile gives.
typedef struct syn_strips_run {
  ptrdiff_t depth, b_row_step;
  const float *a;
  const char *b[SYN_STRIPS];
  float *c[SYN_STRIPS];
  bool accumulates;
} syn_strips_run;

typedef struct syn_stream_kernels {
  syn_streaming_kernel *narrow[SYN_MAX_TILE_ROWS], *wide[SYN_MAX_TILE_ROWS - 1]; // by rows - 1
  void (*strips)(const syn_strips_run *run);
} syn_stream_kernels;

extern const syn_stream_kernels syn_streams;
