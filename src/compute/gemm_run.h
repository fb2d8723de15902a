// The loops around the micro-kernels, for one planned product.
#pragma once

#include "compute/gemm_plan.h"

typedef struct syn_gemm_operands {
  syn_window a, b, c;
  syn_window bias;     // with no data if there is none
  ptrdiff_t first_col; // of this part within its whole product, for a B that is made
} syn_gemm_operands;

// The operands of the part of C that starts at `row` and `col`.
static inline syn_gemm_operands syn_operands_at(const syn_gemm_operands *all, ptrdiff_t row,
                                                ptrdiff_t col) {
  return (syn_gemm_operands){
      syn_window_at(all->a, row, 0), syn_window_at(all->b, 0, col), syn_window_at(all->c, row, col),
      all->bias.data ? syn_window_at(all->bias, row, col) : all->bias, all->first_col + col};
}

// `scratch` is aligned to a cache line.
void syn_gemm_run(const syn_gemm_plan *plan, const syn_gemm_operands *operands, char *scratch);

// The dot path's part of that, without the bias and activation.
void syn_run_dots(const syn_gemm_plan *plan, const syn_gemm_operands *operands, char *scratch);
