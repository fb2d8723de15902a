// The product of a few rows, as dot products with B's columns where they lie.
#include "compute/gemm_run.h"
#include "kernels/gemm_halves.h"

// `source` itself if its rows are contiguous and need no change; else a copy in `buffer`.
static syn_window dense_rows(const syn_converter *converter, const double *alpha, syn_window source,
                             char *buffer, ptrdiff_t rows, ptrdiff_t cols) {
  const ptrdiff_t size = converter->sizes[converter->hops];
  if (!converter->hops && !alpha && source.col_step == size) return source;
  const syn_window dense = {buffer, cols * size, size};
  syn_stage_rows(converter, alpha, dense, source, rows, cols);
  return dense;
}

// A column that meets an infinity or a NaN takes the slow way. It does so alone, or its
// neighbours' bits would depend on how the columns were shared out.
static void dot_halves(const syn_gemm_plan *plan, syn_halves_run run, float *spare) {
  const float *x = run.x;
  const ptrdiff_t whole = run.depth & -8, overlap = -run.depth & 7;
  memcpy(spare, x, (size_t)whole * 4);
  memset(spare + whole, 0, (size_t)overlap * 4);
  memcpy(spare + whole + overlap, x + whole, (size_t)(run.depth - whole) * 4);
  const bool is_fp16 = plan->b_converter.from == SYN_FP16;
  if (is_fp16) syn_prepare_for_fp16(spare, run.depth + overlap);
  run.x = spare;
  if ((is_fp16 ? syn_dot_halves.fp16 : syn_dot_halves.bf16)(&run)) return;
  if (run.rows == 1) {
    syn_convert_span(&plan->b_converter, spare, run.halves, run.depth);
    plan->kernels->dot[0](&(syn_dot_run){run.depth, 1, (char *)x, (char *)spare, (char *)run.sums});
    return;
  }
  for (ptrdiff_t i = 0; i < run.rows; i++)
    dot_halves(plan,
               (syn_halves_run){run.depth, 1, 0, x, run.halves + i * run.row_step, run.sums + i},
               spare);
}

static void dot_rows_with_halves(const syn_gemm_plan *plan, syn_dot_run run, float *spare) {
  float *sums = spare + plan->block_depth;
  for (ptrdiff_t row = 0; row < plan->rows; row++) {
    char *c = run.c + row * run.c_row_step;
    dot_halves(plan,
               (syn_halves_run){run.depth, run.cols, run.b_col_step,
                                (const float *)(run.a + row * run.a_row_step), run.b,
                                run.accumulates ? sums : (float *)c},
               spare);
    if (run.accumulates)
      syn_add_bias((syn_window){c}, (syn_window){(char *)sums, 0, 4}, 1, run.cols);
  }
}

// A strip of B's columns stays in the first-level cache while A's rows pass.
static void dot_rows(const syn_gemm_plan *plan, syn_dot_run run) {
  const ptrdiff_t together = plan->kernels->dot[SYN_DOT_ROWS - 1] ? SYN_DOT_ROWS : 1;
  const syn_dot_run first = run;
  for (ptrdiff_t row = 0; row < plan->rows; row += together) {
    run.a = first.a + row * run.a_row_step;
    run.c = first.c + row * run.c_row_step;
    plan->kernels->dot[syn_min(together, plan->rows - row) - 1](&run);
  }
}

void syn_run_dots(const syn_gemm_plan *plan, const syn_gemm_operands *operands, char *scratch) {
  char *strip = scratch + plan->rows * plan->block_depth * plan->size;
  for (ptrdiff_t k = 0, depth, blocks = syn_ceil_div(plan->depth, plan->block_depth); blocks;
       k += depth, blocks--) {
    // Whole cache lines keep the loads of the later blocks aligned.
    depth =
        syn_min(syn_round_up(syn_ceil_div(plan->depth - k, blocks), SYN_BLOCK), plan->depth - k);
    const syn_window rows =
        dense_rows(&plan->a_converter, plan->alpha, syn_window_at(operands->a, 0, k), scratch,
                   plan->rows, depth);
    for (ptrdiff_t col = 0; col < plan->cols; col += plan->block_cols) {
      const ptrdiff_t cols = syn_min(plan->block_cols, plan->cols - col);
      syn_window columns = syn_window_transposed(syn_window_at(operands->b, k, col));
      if (!plan->reads_halves)
        columns = dense_rows(&plan->b_converter, NULL, columns, strip, cols, depth);
      const syn_dot_run run = {.depth = depth,
                               .cols = cols,
                               .a = rows.data,
                               .b = columns.data,
                               .c = syn_window_at(operands->c, 0, col).data,
                               .a_row_step = rows.row_step,
                               .b_col_step = columns.row_step,
                               .c_row_step = operands->c.row_step,
                               .accumulates = k || plan->accumulates};
      if (plan->reads_halves)
        dot_rows_with_halves(plan, run, (float *)strip);
      else
        dot_rows(plan, run);
    }
  }
}
