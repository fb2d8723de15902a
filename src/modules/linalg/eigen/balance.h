// Balancing: an exact similarity that makes a matrix's eigenvalues less sensitive to rounding.
#pragma once

#include "modules/linalg/eigen/schur.h"

// Element `i` of an eigenvector of the balanced matrix, times scales[i], is element origins[i] of
// the given one's. No element grows by more than 2^300, unless it stays below the largest.
void syn_balance(const syn_schur *form, double *scales, int32_t *origins);
