// One head's matrix within a tensor of [batch, heads, rows, cols].
#pragma once

#include "base/dtype.h"
#include "compute/panels.h"

typedef struct syn_head_matrix {
  syn_window window;
  syn_converter converter;
} syn_head_matrix;

// From `row` on, to be read as `dtype`.
static inline syn_head_matrix syn_matrix_of_head(const syn_tensor *tensor, ptrdiff_t batch,
                                                 ptrdiff_t head, ptrdiff_t row, syn_dtype dtype) {
  syn_head_matrix found = {syn_window_at(syn_first_matrix(tensor), row, 0)};
  found.window.data +=
      (batch * tensor->strides[0] + head * tensor->strides[1]) * syn_width(tensor->dtype);
  syn_converter_init(&found.converter, tensor->dtype, dtype);
  return found;
}
