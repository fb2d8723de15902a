// Tiny real symmetric matrices, one in each lane of a vector. At these sizes Jacobi's rotations
// win, as they take the same steps for every matrix.
#pragma once

#include "modules/linalg/eigen/each_matrix.h"

#define SYN_JACOBI_SIZE 8

// Solves as many matrices from `first` on as a vector has lanes, or those that are left.
syn_matrix_solver *syn_jacobi_for(syn_dtype dtype);

// The bytes of room that it needs.
#define SYN_JACOBI_ROOM ((int64_t)2 * SYN_JACOBI_SIZE * SYN_JACOBI_SIZE * 16)
