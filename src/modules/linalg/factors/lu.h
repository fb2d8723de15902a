// LU with partial pivoting, recursive as Toledo's, so that nearly all of its work is products.
#pragma once

#include "modules/linalg/base/batch.h"

typedef struct syn_lu_factors {
  syn_matrix both; // row-major: U, and under it L without its diagonal of ones
  int32_t *pivots; // row i was swapped with row pivots[i], for each i in turn
  void *panel;
  int shift; // these are the factors of the matrix times 2^shift
} syn_lu_factors;

// Room for the factors of one matrix of the batch, which owns it.
syn_status syn_lu_reserve(syn_batch *batch, syn_lu_factors *lu);

// Factors the finite matrix in `lu->both`. A singular one leaves a zero on the diagonal.
syn_status syn_lu_factor(syn_lu_factors *lu);

// Replaces the row-major `b` with the solution.
syn_status syn_lu_solve(const syn_lu_factors *lu, syn_matrix b);

syn_status syn_lu_invert(const syn_lu_factors *lu, syn_matrix inverse);

// Swaps each row i from `begin` to `end` of a row-major matrix with row pivots[i].
void syn_swap_rows(syn_matrix m, const int32_t *pivots, ptrdiff_t begin, ptrdiff_t end);
