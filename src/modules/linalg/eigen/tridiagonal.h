// The eigenvalues and eigenvectors of a real symmetric tridiagonal matrix, in doubles.
#pragma once

#include "base/util.h"
#include <synor/status.h>

typedef struct syn_tridiagonal {
  ptrdiff_t size;
  double *diagonal; // not much larger than 1; becomes the eigenvalues, in no order
  double *beside;   // `size` long, with a spare last element; destroyed
  double *vectors;  // NULL, or the identity, whose rows become the eigenvectors
  ptrdiff_t step;   // between those rows
  double epsilon;   // the relative size of what may be neglected
} syn_tridiagonal;

// Implicit QL steps with Wilkinson's shift. False if they did not converge. A task may call it.
bool syn_iterate_tridiagonal(const syn_tridiagonal *matrix);

// Cuppen's divide and conquer, which needs `vectors`. It gives SYN_ERROR_LINALG, with no message,
// if it did not converge.
syn_status syn_divide_tridiagonal(const syn_tridiagonal *matrix, double *room);

// The doubles of that room.
static inline int64_t syn_dividing_room(int64_t size) { return size * (2 * size + 8); }

// The indices that put `values` in ascending order.
void syn_ascending_order(const double *values, ptrdiff_t count, int32_t *order);
