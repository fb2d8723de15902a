// Linear equations, determinants and the factorisations behind them.
#ifndef SYNOR_LINALG_H
#define SYNOR_LINALG_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Matrices are the last two axes, and the others are a batch. Results are fp64 or complex if an
// operand is, and else fp32. A matrix that is not finite is SYN_ERROR_LINALG, but for determinants.

// The x with a x = b, by LU with partial pivoting. A 1-d `b` is one vector, and any other is
// matrices, whose batch broadcasts with that of `a`. A singular `a` is SYN_ERROR_LINALG.
syn_status syn_solve(const syn_tensor *a, const syn_tensor *b, syn_tensor *out);

// As syn_solve, reading only one triangle of `a`, and with `unit_diagonal` not its diagonal.
syn_status syn_solve_triangular(const syn_tensor *a, const syn_tensor *b, bool lower,
                                bool unit_diagonal, syn_tensor *out);

// The inverse. A singular `a` is SYN_ERROR_LINALG.
syn_status syn_inv(const syn_tensor *a, syn_tensor *out);

// The determinant: 0 for a singular matrix, and NaN for one that is not finite.
syn_status syn_det(const syn_tensor *a, syn_tensor *out);

// The determinant as sign × exp(logabsdet), which cannot overflow. `logabsdet` is real.
syn_status syn_slogdet(const syn_tensor *a, syn_tensor *sign, syn_tensor *logabsdet);

// a = p l u for `a` of [m, n] and k = min(m, n): a real permutation of [m, m], a lower triangle of
// [m, k] with ones on its diagonal, and an upper triangle of [k, n].
syn_status syn_lu(const syn_tensor *a, syn_tensor *p, syn_tensor *l, syn_tensor *u);

// The lower triangle l with a = l adjoint(l), from the lower triangle of `a`; with `upper`, its
// adjoint, from the upper triangle. An `a` that is not positive definite is SYN_ERROR_LINALG.
syn_status syn_cholesky(const syn_tensor *a, bool upper, syn_tensor *out);

SYN_END_DECLS

#endif
