// What the forward and backward passes of a recurrent layer share. They are in different modules.
#pragma once

#include "base/dtype.h"
#include "modules/nn/kernels/cells.h"
#include "ops/arguments.h"

typedef struct syn_recurrence {
  syn_cell cell;
  syn_cell_counts counts;
  int32_t steps, batch, size;
} syn_recurrence;

static inline syn_status syn_check_sequence(const char *name, const syn_tensor *tensor,
                                            int32_t first, int32_t second, int64_t third) {
  SYN_TRY(syn_check_real(tensor->dtype));
  if (tensor->rank == 3 && tensor->shape[0] == first && tensor->shape[1] == second &&
      tensor->shape[2] == third)
    return SYN_OK;
  return SYN_FAIL(SHAPE, "%s must have shape [%d, %d, %l], not %T", name, first, second, third,
                  tensor);
}

// Reads the sizes from the weight and from `sequence`, which is [steps, batch, ...].
static inline syn_status syn_open_recurrence(syn_recurrence *r, syn_cell cell,
                                             const syn_tensor *sequence, const syn_tensor *weight,
                                             const syn_tensor *state) {
  if ((unsigned)cell > SYN_CELL_GRU) return SYN_FAIL(ARGUMENT, "%d is not a cell", (int)cell);
  const syn_cell_counts counts = syn_counts_of(cell);
  SYN_TRY(syn_check_real(weight->dtype));
  if (weight->rank != 2 || weight->shape[0] != (int64_t)counts.gates * weight->shape[1] ||
      weight->shape[1] > SYN_MAX_SIZE / counts.memo)
    return SYN_FAIL(SHAPE, "the hidden state's weight must be [%d * size, size], not %T",
                    counts.gates, weight);
  if (sequence->rank != 3)
    return SYN_FAIL(SHAPE, "needs [steps, batch, features], not %T", sequence);
  *r = (syn_recurrence){cell, counts, sequence->shape[0], sequence->shape[1], weight->shape[1]};
  return syn_check_sequence("the state", state, counts.states, r->batch, r->size);
}

// The first `cols` columns of matrix `index` of a contiguous tensor of rank 3, borrowed.
static inline syn_tensor syn_matrix_of_step(const syn_tensor *sequence, int32_t index,
                                            int32_t cols) {
  const int32_t rows = sequence->shape[1], width = sequence->shape[2];
  return (syn_tensor){.base = (float *)syn_data(sequence) + (ptrdiff_t)index * rows * width,
                      .dtype = SYN_FP32,
                      .rank = 2,
                      .shape = {rows, cols},
                      .strides = {width, 1}};
}

static inline float *syn_row_of_step(const syn_tensor *sequence, int32_t index, ptrdiff_t row) {
  return (float *)sequence->base + sequence->offset +
         ((ptrdiff_t)index * sequence->shape[1] + row) * sequence->shape[2];
}
