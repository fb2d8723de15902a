// Householder reflections H = I - tau v v^H, kept as LAPACK keeps them: v[0] stands for 1, whatever
// is stored there. All matrices here are column-major.
#pragma once

#include "modules/linalg/base/linalg.h"

// Gives the tau for which H^H turns the `n` adjacent elements at `x` to (beta, 0, ...), with a real
// beta. Then x[0] is beta, and the rest is v. A tau of 0 means that H is the identity.
syn_scalar syn_make_reflector(ptrdiff_t n, void *x, syn_dtype dtype);

// c = H c, where `v` has c.rows elements. For H^H, conjugate `tau`.
void syn_reflect(const void *v, syn_scalar tau, syn_matrix c);

// The two halves of c = c H, for a `v` whose 1 is written out: w = c v, and c -= tau w v^H.
void syn_combine_columns(syn_matrix c, const void *v, void *w);
void syn_subtract_outer(syn_matrix c, syn_scalar tau, const void *w, const void *v);

// The rest work on Q = H_0 H_1 ..., where H_j is in column j of `v` from the diagonal down. If no
// matrix has more rows than this, they cannot fail, and a task may call them.
enum { SYN_UNBLOCKED_ROWS = 48 };

// c = Q c, or Q^H c.
syn_status syn_apply_reflectors(syn_matrix v, const syn_scalar *taus, bool is_adjoint,
                                syn_matrix c);

// Writes the first columns of Q, at least as many as `v` has, to `q`, which is apart from `v`.
syn_status syn_form_reflectors(syn_matrix v, const syn_scalar *taus, syn_matrix q);

// a = Q R in place: R on and above the diagonal, and min(rows, cols) reflectors below it.
syn_status syn_factor_qr(syn_matrix a, syn_scalar *taus);

// What is left of `m` from that row and column on.
static inline syn_matrix syn_corner(syn_matrix m, ptrdiff_t row, ptrdiff_t col) {
  m.data = syn_at(m, row, col);
  m.rows -= row, m.cols -= col;
  return m;
}
