// Golub and Kahan's reduction, by reflections from the left and the right in turn.
#include "modules/linalg/orthogonal/bidiagonal.h"
#include "modules/linalg/orthogonal/each.h"
#include "modules/linalg/orthogonal/reflect.h"

// Panels of this many columns and rows are reduced while more than UNBLOCKED columns remain.
enum { PANEL = 16, UNBLOCKED = 128 };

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

static void reduce_unblocked(const syn_reduction *reduction, syn_bidiagonal b) {
  for (ptrdiff_t k = 0; k < b.size; k++) {
    clear_column(reduction, k);
    b.diagonal[k] = syn_entry(reduction->left, k, k).re;
    b.above[k] = k + 1 < b.size ? clear_row(reduction, k) : 0;
  }
}

// The matrix a - left right^T. Within a panel, each reflection only adds a column to both factors,
// as in Dongarra, Hammarling and Sorensen's block reduction.
typedef struct deferred {
  syn_matrix a, left, right;
} deferred;

// Drops the first column and transposes the rest, so that the next row is cleared as a column is.
static void turn(deferred *d) {
  *d = (deferred){syn_transposed(syn_corner(d->a, 0, 1)), syn_corner(d->right, 1, 0), d->left};
}

static syn_matrix column_of(syn_matrix m, ptrdiff_t j) { return syn_submatrix(m, 0, j, m.rows, 1); }

// Clears the first column, whose reflector goes to `kept`, and turns the matrix.
static syn_status defer_reflection(deferred *d, syn_matrix kept, syn_scalar *tau) {
  const syn_dtype dtype = d->a.dtype;
  const syn_vectors *vectors = syn_vectors_for(dtype);
  const ptrdiff_t count = d->left.cols;
  const syn_matrix v = column_of(d->left, count);
  syn_scalar room[2 * PANEL];
  const syn_matrix weights = syn_matrix_over(room, count, 1, dtype, SYN_BY_COLUMNS);
  syn_move_matrix(weights, column_of(syn_transposed(d->right), 0));
  syn_combine_columns(d->left, room, v.data);
  syn_matrix_copy(kept, column_of(d->a, 0));
  vectors->axpy(v.rows, syn_real_scalar(-1), v.data, kept.data);
  *tau = syn_make_reflector(v.rows, kept.data, dtype);
  syn_matrix_copy(v, kept);
  syn_set_entry(v, 0, 0, syn_real_scalar(1));

  // The other factor gains conj(tau) v^H times the columns that remain.
  turn(d);
  const syn_matrix gained = column_of(d->left, count);
  for (ptrdiff_t j = 0; j < count; j++)
    syn_set_entry(weights, j, 0, vectors->dot(v.rows, v.data, syn_at(d->right, 0, j), true));
  syn_combine_columns(d->left, room, gained.data);
  vectors->conjugate(v.rows, v.data);
  SYN_TRY(syn_multiply(1, d->a, v, -1, gained));
  vectors->conjugate(v.rows, v.data);
  vectors->scale(gained.rows, syn_scalar_conj(*tau), gained.data);
  d->left.cols++, d->right.cols++;
  return SYN_OK;
}

static syn_status reduce_panel(const syn_reduction *reduction, syn_bidiagonal b, syn_matrix room) {
  const syn_matrix a = reduction->left;
  deferred d = {a, syn_submatrix(room, 0, 0, a.rows, 0),
                syn_submatrix(room, 0, 2 * PANEL, a.cols, 0)};
  for (ptrdiff_t k = 0; k < PANEL; k++) {
    const syn_matrix u = column_of(syn_corner(a, k, k), 0),
                     v = column_of(syn_corner(reduction->right, k, k), 0);
    syn_scalar tau;
    SYN_TRY(defer_reflection(&d, u, reduction->left_taus + k));
    SYN_TRY(defer_reflection(&d, v, &tau));
    // What clears the transpose from the left is the conjugate of what clears the row.
    reduction->right_taus[k] = syn_scalar_conj(tau);
    syn_matrix_conjugate(v);
    b.diagonal[k] = syn_entry(u, 0, 0).re, b.above[k] = syn_entry(v, 0, 0).re;
  }
  return syn_multiply(-1, d.left, syn_transposed(d.right), 1, d.a);
}

syn_status syn_bidiagonalize(const syn_reduction *reduction, syn_bidiagonal b) {
  syn_reduction rest = *reduction;
  while (b.size > UNBLOCKED) {
    syn_storage *storage;
    syn_matrix room;
    SYN_TRY(syn_matrix_new(syn_padded(rest.left.rows), 4 * PANEL, rest.left.dtype, SYN_BY_COLUMNS,
                           &storage, &room));
    const syn_status status = reduce_panel(&rest, b, room);
    syn_storage_release(storage);
    SYN_TRY(status);
    rest.left = syn_corner(rest.left, PANEL, PANEL);
    rest.right = syn_corner(rest.right, PANEL, PANEL);
    rest.left_taus += PANEL, rest.right_taus += PANEL;
    b = (syn_bidiagonal){b.size - PANEL, b.diagonal + PANEL, b.above + PANEL};
  }
  reduce_unblocked(&rest, b);
  return SYN_OK;
}
