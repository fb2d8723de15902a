// Runs an eigenvalue solver over a batch, and reports the first matrix that fails.
#pragma once

#include "modules/linalg/base/linalg.h"

enum { SYN_NOT_FINITE = 1, SYN_NOT_CONVERGED };

typedef struct syn_eigen_job syn_eigen_job;

// A matrix that has no answer is marked in `faults`, and is no failure of the call.
typedef syn_status syn_matrix_solver(const syn_eigen_job *job, ptrdiff_t index, char *room);

struct syn_eigen_job {
  syn_batch *batch;
  ptrdiff_t size;
  bool is_upper;
  syn_matrix_solver *solve;
  ptrdiff_t group; // the matrices that one call solves
  int64_t room_bytes;
  bool allocates; // and so `solve` cannot be a task
  // NULL, or a second stage in the same room, which is a task even if the first is not.
  syn_matrix_solver *finish;
  // syn_solve_each sets the rest. All are contiguous, and `vectors` may be NULL.
  const char *input;
  char *values, *vectors;
  uint8_t *faults;
};

// Adds the batch's results: the eigenvalues, and the eigenvectors if they are wanted.
syn_status syn_solve_each(syn_eigen_job *job, syn_dtype value_dtype, syn_dtype vector_dtype,
                          bool wants_vectors);

static inline syn_status syn_mark_fault(const syn_eigen_job *job, ptrdiff_t index, uint8_t fault) {
  job->faults[index] = fault;
  return SYN_OK;
}

// Scales a finite matrix by a power of two, so that its `largest` part is near 1. Returns the
// factor that undoes it.
double syn_scale_to_one(syn_matrix matrix, double largest);
