// The kernels at the leaves of the recursive factorisations. Steps are in elements.
#pragma once

#include "modules/linalg/base/matrix.h"

// The most pivots that a leaf handles.
enum { SYN_LEAF = 32 };

typedef struct syn_leaves {
  // LU of a dense column-major panel that is not wide. Row i was swapped with row pivots[i].
  void (*factor_panel)(const syn_matrix *panel, int32_t *pivots);
  // Solves with a lower triangle, in place in a `b` whose columns are adjacent.
  void (*substitute)(const syn_matrix *lower, const syn_matrix *b, bool has_unit_diagonal,
                     bool is_b_lower);
  // The first rows of Cholesky's upper factor, in place. False if a pivot is not positive.
  bool (*factor_rows)(const syn_matrix *rows);
  // Swaps each column j of a row-major matrix with column pivots[j], from the last to the first.
  void (*unswap_columns)(const syn_matrix *m, const int32_t *pivots);
} syn_leaves;

const syn_leaves *syn_leaves_for(syn_dtype dtype);
