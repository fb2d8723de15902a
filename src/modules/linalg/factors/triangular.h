// Equations with a triangular matrix.
#pragma once

#include "modules/linalg/base/matrix.h"

enum { SYN_UPPER_TRIANGLE = 0, SYN_LOWER_TRIANGLE = 1, SYN_UNIT_DIAGONAL = 2 };

// Where a recursion cuts `size` pivots, so that all leaves but the last are full.
ptrdiff_t syn_first_half(ptrdiff_t size);

// Replaces the row-major `b` with inverse(t) b. It reads only the part of `t` that `form` names.
syn_status syn_substitute(syn_matrix t, unsigned form, syn_matrix b);

bool syn_has_zero_on_diagonal(syn_matrix m);
