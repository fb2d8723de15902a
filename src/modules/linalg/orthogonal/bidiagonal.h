// The two stages of the singular value decomposition.
#pragma once

#include "modules/linalg/orthogonal/rotate.h"

// A real upper bidiagonal matrix, in doubles whatever the dtype.
typedef struct syn_bidiagonal {
  ptrdiff_t size;
  double *diagonal, *above;
} syn_bidiagonal;

// A column-major matrix with n >= 1 columns and no fewer rows, on its way to Q B P^H.
typedef struct syn_reduction {
  syn_matrix left;  // the matrix, and then the n reflectors of Q
  syn_matrix right; // n - 1 square: the reflectors of P, which leaves the first axis alone
  syn_scalar *left_taus, *right_taus;
  void *column; // room for one
} syn_reduction;

// With no more than SYN_UNBLOCKED_ROWS columns it cannot fail, and a task may call it.
syn_status syn_bidiagonalize(const syn_reduction *reduction, syn_bidiagonal b);

// Leaves the singular values on the diagonal, with any signs and in any order, and queues the
// rotations of both bases. False if it does not converge.
bool syn_diagonalize(syn_bidiagonal b, syn_dtype dtype, syn_rotations *left, syn_rotations *right);
