// Runs a kernel on each row of a contiguous fp32 tensor.
#pragma once

#include "modules/nn/kernels/rows.h"

// `first` is for the first row. The scales and shifts move on by `table_step` for each row, and
// start again after `period` rows.
void syn_for_rows(syn_row_kernel *kernel, syn_row_run first, ptrdiff_t rows, ptrdiff_t table_step,
                  ptrdiff_t period);
