// Golub and Kahan's reduction, by reflections from the left and the right in turn.
#include "modules/linalg/orthogonal/bidiagonal.h"
#include "modules/linalg/orthogonal/each.h"
#include "modules/linalg/orthogonal/reflect.h"

// Finishes the last reflection from the right, and does the next from the left, on a few columns
// at a time. That saves a pass over the matrix.
static void clear_column(const syn_reduction *reduction, ptrdiff_t k) {
  const syn_matrix rest = syn_corner(reduction->left, k, k);
  const ptrdiff_t group = rest.rows * rest.width > 1024 ? 4 : 16;
  syn_scalar *tau = reduction->left_taus + k;
  for (ptrdiff_t j = 0; j < rest.cols; j += group) {
    syn_matrix part = syn_corner(rest, 0, j);
    part.cols = syn_min(part.cols, group);
    if (k)
      syn_subtract_outer(part, reduction->right_taus[k - 1], reduction->column,
                         syn_at(reduction->right, k - 1 + j, k - 1));
    if (!j) *tau = syn_make_reflector(rest.rows, rest.data, rest.dtype);
    syn_reflect(rest.data, syn_scalar_conj(*tau), syn_corner(part, 0, !j));
  }
}

// Starts the reflection that clears row `k`, and gives what stays above the diagonal.
static double clear_row(const syn_reduction *reduction, ptrdiff_t k) {
  syn_matrix row = syn_corner(reduction->left, k, k + 1), v = syn_corner(reduction->right, k, k);
  row.rows = v.cols = 1;
  syn_move_matrix(v, syn_transposed(row));
  syn_vectors_for(v.dtype)->conjugate(v.rows, v.data);
  reduction->right_taus[k] = syn_make_reflector(v.rows, v.data, v.dtype);
  const double beta = syn_entry(v, 0, 0).re;
  syn_set_entry(v, 0, 0, syn_real_scalar(1));
  syn_combine_columns(syn_corner(reduction->left, k + 1, k + 1), v.data, reduction->column);
  return beta;
}

void syn_bidiagonalize(const syn_reduction *reduction, syn_bidiagonal b) {
  for (ptrdiff_t k = 0; k < b.size; k++) {
    clear_column(reduction, k);
    b.diagonal[k] = syn_entry(reduction->left, k, k).re;
    b.above[k] = k + 1 < b.size ? clear_row(reduction, k) : 0;
  }
}
