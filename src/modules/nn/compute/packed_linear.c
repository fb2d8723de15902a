#include "modules/nn/compute/packed_linear.h"

#include "compute/gemm_plan.h"
#include "compute/scratch.h"
#include "compute/span.h"

enum {
  BLOCK_BYTES = 192 * 1024, // of weights, which stay in the second-level cache
  // So few tokens are staged all at once, and each tile of weights is read from memory only once.
  FEW_TOKENS = 40,
};

typedef struct packed_job {
  const syn_packed_call *call;
  syn_partition partition;
  syn_converter converter;
  ptrdiff_t block_depth;
} packed_job;

static syn_window rows_at(const float *matrix, ptrdiff_t width, ptrdiff_t row, ptrdiff_t col) {
  return (syn_window){(char *)(matrix + row * width + col), width * 4, 4};
}

static void finish(const syn_packed_call *call, syn_part at) {
  const syn_window out = rows_at(call->out, call->outputs, at.row, at.col);
  if (call->bias) syn_add_bias(out, rows_at(call->bias, 0, 0, at.col), at.rows, at.cols);
  for (ptrdiff_t i = 0; call->activation && i < at.rows; i++)
    syn_activate_span(call->activation, (float *)syn_window_at(out, i, 0).data, at.cols);
  if (call->residual)
    syn_add_bias(out, rows_at(call->residual, call->outputs, at.row, at.col), at.rows, at.cols);
}

// The whole tiles of a part, from step `k` on.
static syn_tile_run run_of(const packed_job *job, syn_part at, ptrdiff_t k) {
  const syn_packed_call *call = job->call;
  const ptrdiff_t width = syn_packed_width();
  return (syn_tile_run){.depth = syn_min(job->block_depth, call->inputs - k),
                        .tiles = at.cols / width,
                        .b = (const char *)(call->packed + at.col * call->inputs + k * width),
                        .b_row_step = width * 4,
                        .b_tile_step = call->inputs * width * 4,
                        .c = rows_at(call->out, call->outputs, at.row, at.col).data,
                        .c_row_step = call->outputs * 4,
                        .accumulates = k > 0};
}

static void multiply_block(const packed_job *job, syn_part at, char *staging) {
  const syn_packed_call *call = job->call;
  const syn_gemm_kernels *kernels = syn_float_kernels();
  const ptrdiff_t group =
      syn_even_blocks(at.rows, SYN_GROUP_PANELS * kernels->tile_rows, kernels->tile_rows);
  syn_panels panels = {kernels, &job->converter, .edge_cols = at.cols % syn_packed_width()};
  panels.staging = staging;
  for (ptrdiff_t k = 0; k < call->inputs; k += job->block_depth) {
    for (ptrdiff_t row = 0; row < at.rows; row += group) {
      const syn_part own = {0, at.row + row, syn_min(group, at.rows - row), at.col, at.cols};
      const syn_tile_run run = run_of(job, own, k);
      panels.b_edge = run.b + run.tiles * run.b_tile_step;
      syn_multiply_panels(&panels, rows_at(call->x, call->inputs, own.row, k), own.rows, run);
      if (k + run.depth == call->inputs) finish(call, own);
    }
  }
}

static void multiply_part(const void *context, ptrdiff_t task, char *scratch) {
  const packed_job *job = context;
  syn_part at = syn_partition_get(&job->partition, task);
  const ptrdiff_t end = at.col + at.cols;
  const ptrdiff_t most = syn_even_blocks(at.cols, BLOCK_BYTES / 4 / job->block_depth, SYN_BLOCK);
  for (; at.col < end; at.col += most) {
    at.cols = syn_min(most, end - at.col);
    multiply_block(job, at, scratch);
  }
}

syn_status syn_run_packed_linear(const syn_packed_call *call) {
  const syn_work work = ((syn_work)call->tokens + 2) * call->inputs * call->outputs / 24;
  // A part stages its tokens and reads its weights, so few tokens are never cut.
  const ptrdiff_t row_unit =
      call->tokens <= FEW_TOKENS ? call->tokens : syn_float_kernels()->tile_rows;
  packed_job job = {call,
                    {1, call->tokens, call->outputs, row_unit, SYN_BLOCK, 4, 4},
                    .block_depth = syn_even_blocks(call->inputs, SYN_PANEL_BYTES / 4, 1)};
  syn_converter_init(&job.converter, SYN_FP32, SYN_FP32);
  const ptrdiff_t tasks = syn_partition_cut(&job.partition, syn_workers_for(work));
  return syn_run_tasks(tasks, work, SYN_STAGING_BYTES, multiply_part, &job);
}
