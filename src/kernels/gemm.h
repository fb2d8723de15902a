// Matmul's micro-kernels. Every step is in bytes.
#pragma once

#include "kernels/copy.h"
#include <synor/dtype.h>
#include <synor/matmul.h>

#define SYN_TILE_FAMILIES (SYN_TILES_X86_FUSED + 1)
#define SYN_MAX_TILE_ROWS 5
#define SYN_MAX_TILE_BYTES ((ptrdiff_t)64)
// A tile kernel finds A's rows this far apart. A constant saves it a register and an add per row,
// and the extra cache line keeps the rows out of each other's cache sets.
#define SYN_PANEL_BYTES ((ptrdiff_t)2048)
#define SYN_PANEL_STEP (SYN_PANEL_BYTES + 64)
#define SYN_ROW_SWEEP 4
#define SYN_DOT_ROWS 2
#define SYN_DOT_COLS 4

// Computes `tiles` tiles side by side: C = A B, or C += A B. Each element adds up its products in
// order of k, so the tile's size changes no result. C joins last, so that long sums go by blocks.
typedef struct syn_tile_run {
  ptrdiff_t depth, tiles; // both at least 1
  const char *a;
  const char *b;
  ptrdiff_t b_row_step, b_tile_step;
  char *c;
  ptrdiff_t c_row_step;
  bool accumulates;
  ptrdiff_t a_row_step, a_col_step; // only for the kernels that read A in place
} syn_tile_run;

// The same where A's rows and B's columns are both contiguous, and `depth` is a vector or more.
typedef struct syn_dot_run {
  ptrdiff_t depth, cols;
  const char *a, *b;
  char *c;
  ptrdiff_t a_row_step, b_col_step, c_row_step;
  bool accumulates;
} syn_dot_run;

// C = A B with no staging, for matrices too small to fill a tile.
typedef struct syn_tiny_run {
  ptrdiff_t rows, cols, depth;
  syn_window a, b;
  char *c; // contiguous
} syn_tiny_run;

typedef void syn_tile_kernel(const syn_tile_run *run);
typedef void syn_dot_kernel(const syn_dot_run *run);
typedef void syn_tiny_kernel(const syn_tiny_run *run);

typedef struct syn_gemm_kernels {
  syn_dtype dtype;
  ptrdiff_t tile_rows, tile_bytes;
  syn_tile_kernel *tile[SYN_MAX_TILE_ROWS]; // by rows - 1
  // One row of A against unpacked B, whose quarters it adds in turn. `tiles` counts 32 bytes each.
  syn_tile_kernel *row;
  syn_dot_kernel *dot[SYN_DOT_ROWS]; // by rows - 1; integers have only the first
  syn_tiny_kernel *tiny;
  // As `tile`, for A at any steps. They spare the copy of A, but take more steps. Only fp32 has
  // them.
  syn_tile_kernel *in_place[SYN_MAX_TILE_ROWS];
} syn_gemm_kernels;

// By tile family.
extern const syn_gemm_kernels syn_gemm_f32[SYN_TILE_FAMILIES], syn_gemm_f64[SYN_TILE_FAMILIES];

// Sums wrap. In syn_gemm_pairs an element of A or B is two int16 that follow each other along k,
// and one of C is an int32: it has only tiles, and a dot product, whose depth counts int16.
extern const syn_gemm_kernels syn_gemm_32, syn_gemm_64, syn_gemm_pairs;

// One row of fp32 by columns of 2 to 4 adjacent elements, such as points or pixels.
syn_tiny_kernel syn_weigh_points;

// Lays out `rows` rows of `tiles` tiles of B so that each tile's rows are adjacent.
void syn_pack_rows(char *packed, ptrdiff_t tile_step, const char *b, ptrdiff_t row_step,
                   ptrdiff_t rows, ptrdiff_t tiles, ptrdiff_t tile_bytes);

// Adds fp32 `bias` to rows of adjacent fp32. Its `col_step` is 0 or that of adjacent elements.
void syn_add_bias(syn_window c, syn_window bias, ptrdiff_t rows, ptrdiff_t cols);
