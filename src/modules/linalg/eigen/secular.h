// The eigenvalues and eigenvectors of a diagonal matrix plus one of rank 1: D + rho z z^T.
#pragma once

#include "base/util.h"

typedef struct syn_secular {
  ptrdiff_t count;
  const double *poles; // D, strictly ascending and no larger than 1
  const double *z;     // of length at most 1, and with no negligible element
  double rho, epsilon;
  const int32_t *places;   // where each element of an eigenvector goes
  double *roots, *vectors; // the results; `vectors` has `count` rows of `count`
  double *room;            // for 2 * count
} syn_secular;

// False if a root was not found.
bool syn_solve_secular(const syn_secular *problem);
