// The innermost loop of the product: A passes a block of B, a panel of a few rows at a time.
#pragma once

#include "compute/convert.h"
#include "kernels/gemm.h"
#include <synor/tensor.h>

// Room for one staged panel of A.
#define SYN_STAGING_BYTES (SYN_MAX_TILE_ROWS * SYN_PANEL_STEP)

typedef struct syn_panels {
  const syn_gemm_kernels *kernels;
  const syn_converter *converter; // of A
  char *staging;
  bool is_in_place;    // A needs no conversion or factor, and the kernels can read it where it lies
  bool is_one_row;     // for the `row` kernel
  const double *alpha; // a factor for A, or NULL
  // Columns past the last whole tile, and a tile of B that holds them, padded with zeros.
  ptrdiff_t edge_cols;
  const char *b_edge;
  const syn_converter *b_halves; // with one row, if B's whole tiles are still halves; else NULL
} syn_panels;

// `run` has all but A. Its depth fills at most SYN_PANEL_BYTES.
void syn_multiply_panels(const syn_panels *panels, syn_window a, ptrdiff_t rows, syn_tile_run run);

// Copies rows of an operand as the kernels' dtype, and multiplies them by `*alpha` unless that is
// NULL.
void syn_stage_rows(const syn_converter *converter, const double *alpha, syn_window staged,
                    syn_window a, ptrdiff_t rows, ptrdiff_t depth);

// The last two axes of a tensor. An axis of size 1 counts as contiguous, whatever its stride.
syn_window syn_first_matrix(const syn_tensor *tensor);
