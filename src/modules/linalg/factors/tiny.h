// Batches of tiny square matrices, with one matrix in each SIMD lane.
#pragma once

#include "modules/linalg/base/batch.h"

typedef enum syn_tiny_op {
  SYN_TINY_SOLVE,
  SYN_TINY_INV,
  SYN_TINY_DET,
  SYN_TINY_CHOLESKY, // of the triangle that the batch's flags name
} syn_tiny_op;

// Computes the matrix at `index` with the general algorithm.
typedef syn_status syn_general_fn(syn_batch *batch, ptrdiff_t index, void *context);

// Fills the batch's first result. `general` gets, in order, all matrices if they are not tiny, and
// else those with a pivot that is zero, extreme or not finite, so it alone scales and refuses.
syn_status syn_run_tiny_or(syn_batch *batch, syn_tiny_op op, const syn_tensor *b,
                           syn_general_fn *general, void *context);
