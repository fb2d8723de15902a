#include "modules/linalg/factors/lu.h"

#include "modules/linalg/base/vectors.h"
#include "modules/linalg/factors/leaves.h"
#include "modules/linalg/factors/triangular.h"

enum { UNIT_LOWER = SYN_LOWER_TRIANGLE | SYN_UNIT_DIAGONAL };
// In bits: how far elements may grow during elimination without overflow.
enum { HEADROOM = 20 };

syn_status syn_lu_reserve(syn_batch *batch, syn_lu_factors *lu) {
  // One block holds the factors, then the panel, then the pivots.
  const ptrdiff_t rows = batch->rows, cols = syn_padded(batch->cols),
                  leaf = syn_min(cols, SYN_LEAF);
  syn_matrix block;
  SYN_TRY(syn_batch_work(batch, rows, cols + leaf + 1, batch->dtype, SYN_BY_COLUMNS, &block));
  lu->both = syn_matrix_over(block.data, rows, cols, batch->dtype, SYN_BY_ROWS);
  lu->both.cols = batch->cols;
  lu->panel = syn_at(block, 0, cols);
  lu->pivots = syn_at(block, 0, cols + leaf);
  return SYN_OK;
}

void syn_swap_rows(syn_matrix m, const int32_t *pivots, ptrdiff_t begin, ptrdiff_t end) {
  const syn_vectors *vectors = syn_vectors_for(m.dtype);
  for (ptrdiff_t i = begin; i < end; i++)
    if (pivots[i] != i) vectors->swap(m.cols, syn_at(m, i, 0), syn_at(m, pivots[i], 0));
}

// The search for pivots runs down columns, so a leaf works on a column-major copy.
static void factor_leaf(const syn_lu_factors *lu, ptrdiff_t first, ptrdiff_t count) {
  const syn_matrix a = lu->both, columns = syn_submatrix(a, first, first, a.rows - first, count),
                   panel = syn_matrix_over(lu->panel, columns.rows, count, a.dtype, SYN_BY_COLUMNS);
  syn_matrix_copy(panel, columns);
  syn_leaves_for(a.dtype)->factor_panel(&panel, lu->pivots + first);
  for (ptrdiff_t i = first; i < first + count; i++) lu->pivots[i] += (int32_t)first;
  if (count < a.cols) syn_swap_rows(a, lu->pivots, first, first + count);
  syn_matrix_copy(columns, panel);
}

// Factors `count` columns from `first` on, and applies them to the `later` columns that follow.
static syn_status eliminate(const syn_lu_factors *lu, ptrdiff_t first, ptrdiff_t count,
                            ptrdiff_t later) {
  if (count <= SYN_LEAF) {
    factor_leaf(lu, first, count);
  } else {
    const ptrdiff_t half = syn_first_half(count);
    SYN_TRY(eliminate(lu, first, half, count - half));
    SYN_TRY(eliminate(lu, first + half, count - half, 0));
  }
  if (!later) return SYN_OK;
  const syn_matrix a = lu->both;
  const ptrdiff_t next = first + count, below = a.rows - next;
  const syn_matrix upper = syn_submatrix(a, first, next, count, later);
  SYN_TRY(syn_substitute(syn_submatrix(a, first, first, count, count), UNIT_LOWER, upper));
  if (!below) return SYN_OK;
  return syn_multiply(-1, syn_submatrix(a, next, first, below, count), upper, 1,
                      syn_submatrix(a, next, next, below, later));
}

syn_status syn_lu_factor(syn_lu_factors *lu) {
  const syn_matrix a = lu->both;
  // Scaling down is kept slight, as it could flush the small elements of a graded matrix to zero.
  const int exponent = syn_exponent_of(syn_matrix_largest(a)),
            most = syn_is_single(a.dtype) ? 126 : 1022;
  lu->shift = exponent > most - HEADROOM ? -HEADROOM : exponent < -most / 2 ? most / 2 : 0;
  syn_matrix_scale(a, syn_two_to(lu->shift));
  const ptrdiff_t count = syn_min(a.rows, a.cols);
  return count ? eliminate(lu, 0, count, a.cols - count) : SYN_OK;
}

syn_status syn_lu_solve(const syn_lu_factors *lu, syn_matrix b) {
  syn_matrix_scale(b, syn_two_to(lu->shift));
  syn_swap_rows(b, lu->pivots, 0, b.rows);
  SYN_TRY(syn_substitute(lu->both, UNIT_LOWER, b));
  return syn_substitute(lu->both, SYN_UPPER_TRIANGLE, b);
}

// As syn_substitute with a unit lower triangle, for a diagonal `b`.
static syn_status invert_lower(syn_matrix lower, syn_matrix b) {
  if (b.rows <= SYN_LEAF)
    return syn_leaves_for(b.dtype)->substitute(&lower, &b, true, true), SYN_OK;
  const ptrdiff_t half = syn_first_half(b.rows), rest = b.rows - half;
  const syn_matrix top = syn_submatrix(b, 0, 0, half, half),
                   corner = syn_submatrix(b, half, 0, rest, half),
                   last = syn_submatrix(lower, half, half, rest, rest);
  SYN_TRY(invert_lower(syn_submatrix(lower, 0, 0, half, half), top));
  SYN_TRY(syn_multiply(-1, syn_submatrix(lower, half, 0, rest, half), top, 0, corner));
  SYN_TRY(syn_substitute(last, UNIT_LOWER, corner));
  return invert_lower(last, syn_submatrix(b, half, half, rest, rest));
}

syn_status syn_lu_invert(const syn_lu_factors *lu, syn_matrix inverse) {
  syn_matrix_reset(inverse, syn_two_to(lu->shift));
  SYN_TRY(invert_lower(lu->both, inverse));
  SYN_TRY(syn_substitute(lu->both, SYN_UPPER_TRIANGLE, inverse));
  syn_leaves_for(inverse.dtype)->unswap_columns(&inverse, lu->pivots);
  return SYN_OK;
}
