#include "modules/linalg/factors/triangular.h"

#include "modules/linalg/factors/leaves.h"

ptrdiff_t syn_first_half(ptrdiff_t size) { return syn_round_up(size / 2, SYN_LEAF); }

static void substitute_leaf(syn_matrix t, unsigned form, syn_matrix b) {
  if (!(form & SYN_LOWER_TRIANGLE)) {
    // Read backwards, an upper triangle is a lower one.
    t.data = syn_at(t, t.rows - 1, t.rows - 1), b.data = syn_at(b, b.rows - 1, 0);
    t.row_step = -t.row_step, t.col_step = -t.col_step, b.row_step = -b.row_step;
  }
  syn_leaves_for(t.dtype)->substitute(&t, &b, form & SYN_UNIT_DIAGONAL, false);
}

syn_status syn_substitute(syn_matrix t, unsigned form, syn_matrix b) {
  if (!b.rows || !b.cols) return SYN_OK;
  if (t.rows <= SYN_LEAF) return substitute_leaf(t, form, b), SYN_OK;
  const ptrdiff_t early = syn_first_half(t.rows), late = t.rows - early;
  const bool is_lower = form & SYN_LOWER_TRIANGLE;
  const ptrdiff_t early_at = is_lower ? 0 : late, late_at = is_lower ? early : 0;
  const syn_matrix known = syn_submatrix(b, early_at, 0, early, b.cols),
                   rest = syn_submatrix(b, late_at, 0, late, b.cols);
  SYN_TRY(syn_substitute(syn_submatrix(t, early_at, early_at, early, early), form, known));
  SYN_TRY(syn_multiply(-1, syn_submatrix(t, late_at, early_at, late, early), known, 1, rest));
  return syn_substitute(syn_submatrix(t, late_at, late_at, late, late), form, rest);
}

bool syn_has_zero_on_diagonal(syn_matrix m) {
  for (ptrdiff_t i = 0; i < m.rows; i++)
    if (syn_scalar_is_zero(syn_entry(m, i, i))) return true;
  return false;
}
