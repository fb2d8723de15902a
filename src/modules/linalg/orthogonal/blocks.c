// Products of many reflections. A block of them is I - V T V^H, Schreiber and Van Loan's compact WY
// form, and so is applied by the matrix product.
#include "modules/linalg/orthogonal/reflect.h"

// The reflections of a block, and of a block within a panel that is too tall for the cache.
enum { BLOCK = 32, INNER_BLOCK = 8, TALL_PANEL = 2048 };

// Turns the upper triangle of V^H V, in `gram`, into T.
static void find_triangle(syn_matrix gram, const syn_scalar *taus, syn_matrix t) {
  syn_matrix_reset(t, 0);
  for (ptrdiff_t j = 0; j < t.cols; j++) {
    void *column = syn_at(t, 0, j);
    syn_combine_columns(syn_submatrix(t, 0, 0, j, j), syn_at(gram, 0, j), column);
    syn_vectors_for(t.dtype)->scale(j, syn_scalar_neg(taus[j]), column);
    syn_set_entry(t, j, j, taus[j]);
  }
}

static syn_status multiply_block(syn_matrix packed, const syn_scalar *taus, bool is_adjoint,
                                 syn_matrix c, syn_matrix room) {
  const ptrdiff_t count = packed.cols;
  const syn_matrix v = syn_matrix_over(room.data, c.rows, count, c.dtype, SYN_BY_COLUMNS);
  const syn_matrix gram = syn_submatrix(room, 0, c.rows, count, count),
                   t = syn_submatrix(room, 0, c.rows + count, count, count),
                   dots = syn_submatrix(room, 0, c.rows + 2 * count, count, c.cols),
                   weights = syn_corner(room, 0, c.rows + 2 * count + c.cols);
  syn_matrix_copy(v, packed);
  syn_zero_upper(v);
  for (ptrdiff_t j = 0; j < count; j++) syn_set_entry(v, j, j, syn_real_scalar(1));
  SYN_TRY(syn_multiply(1, syn_adjoint(v), v, 0, gram));
  find_triangle(gram, taus, t);
  SYN_TRY(syn_multiply(1, syn_adjoint(v), c, 0, dots));
  SYN_TRY(syn_multiply(1, is_adjoint ? syn_adjoint(t) : t, dots, 0, weights));
  return syn_multiply(-1, v, weights, 1, c);
}

// If `c` starts as the identity, a reflection changes no column before its own.
static syn_status apply_block(syn_matrix v, const syn_scalar *taus, bool is_adjoint,
                              bool is_identity, syn_matrix c) {
  if (c.rows <= SYN_UNBLOCKED_ROWS || c.cols < v.cols || v.cols < INNER_BLOCK) {
    for (ptrdiff_t step = 0; step < v.cols; step++) {
      const ptrdiff_t j = is_adjoint ? step : v.cols - 1 - step;
      syn_reflect(syn_at(v, j, j), is_adjoint ? syn_scalar_conj(taus[j]) : taus[j],
                  syn_corner(c, j, is_identity ? j : 0));
    }
    return SYN_OK;
  }
  syn_storage *storage;
  syn_matrix room;
  SYN_TRY(syn_matrix_new(v.cols, c.rows + 2 * (v.cols + c.cols), c.dtype, SYN_BY_COLUMNS, &storage,
                         &room));
  const syn_status status = multiply_block(v, taus, is_adjoint, c, room);
  syn_storage_release(storage);
  return status;
}

static syn_status apply_blocks(syn_matrix v, const syn_scalar *taus, bool is_adjoint,
                               bool is_identity, syn_matrix c) {
  const ptrdiff_t blocks = syn_ceil_div(v.cols, BLOCK);
  for (ptrdiff_t step = 0; step < blocks; step++) {
    const ptrdiff_t j = (is_adjoint ? step : blocks - 1 - step) * BLOCK;
    syn_matrix block = syn_corner(v, j, j);
    block.cols = syn_min(block.cols, BLOCK);
    SYN_TRY(apply_block(block, taus + j, is_adjoint, is_identity,
                        syn_corner(c, j, is_identity ? j : 0)));
  }
  return SYN_OK;
}

syn_status syn_apply_reflectors(syn_matrix v, const syn_scalar *taus, bool is_adjoint,
                                syn_matrix c) {
  return apply_blocks(v, taus, is_adjoint, false, c);
}

syn_status syn_form_reflectors(syn_matrix v, const syn_scalar *taus, syn_matrix q) {
  syn_matrix_reset(q, 1);
  return apply_blocks(v, taus, false, true, q);
}

static syn_status factor_panels(syn_matrix a, syn_scalar *taus, ptrdiff_t width) {
  const ptrdiff_t count = syn_min(a.rows, a.cols);
  for (ptrdiff_t j = 0; j < count; j += width) {
    syn_matrix panel = syn_corner(a, j, j);
    if (width == 1) {
      taus[j] = syn_make_reflector(panel.rows, panel.data, a.dtype);
      syn_reflect(panel.data, syn_scalar_conj(taus[j]), syn_corner(panel, 0, 1));
      continue;
    }
    panel.cols = syn_min(count - j, width);
    const bool is_split = width == BLOCK && panel.rows > TALL_PANEL;
    SYN_TRY(factor_panels(panel, taus + j, is_split ? INNER_BLOCK : 1));
    SYN_TRY(apply_block(panel, taus + j, true, false, syn_corner(a, j, j + panel.cols)));
  }
  return SYN_OK;
}

syn_status syn_factor_qr(syn_matrix a, syn_scalar *taus) {
  return factor_panels(a, taus, a.rows > SYN_UNBLOCKED_ROWS ? BLOCK : 1);
}
