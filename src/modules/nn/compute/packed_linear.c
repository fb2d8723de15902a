#include "modules/nn/compute/packed_linear.h"

#include "compute/gemm_plan.h"
#include "compute/scratch.h"
#include "compute/span.h"
#include "modules/nn/kernels/streams.h"

// Tokens that are staged together, and pass each tile of weights while it is in the cache.
enum { GROUP = 80 };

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

static void multiply_row(syn_tile_run run, const float *x) {
  const ptrdiff_t width = syn_packed_width(), strips = run.tiles * width / SYN_STRIP_COLS;
  const ptrdiff_t apart = syn_ceil_div(strips, SYN_STRIPS);
  syn_strips_run own = {run.depth, run.b_row_step, x, .accumulates = run.accumulates};
  for (ptrdiff_t first = 0; first < apart; first++) {
    for (ptrdiff_t i = 0; i < SYN_STRIPS; i++) {
      const ptrdiff_t strip = first + i * apart;
      const ptrdiff_t col = (strip < strips ? strip : first) * SYN_STRIP_COLS;
      own.b[i] = run.b + col / width * run.b_tile_step + col % width * 4;
      own.c[i] = (float *)run.c + col;
    }
    syn_streams.strips(&own);
  }
}

// Each panel of the staged rows touches its share of the next tile.
static void multiply_rows(syn_tile_run all, const char *staged, ptrdiff_t rows) {
  const syn_gemm_kernels *kernels = syn_float_kernels();
  syn_streaming_kernel *const *by_height =
      kernels->tile_bytes == SYN_MAX_TILE_BYTES ? syn_streams.wide : syn_streams.narrow;
  const ptrdiff_t panels = syn_ceil_div(rows, kernels->tile_rows);
  const ptrdiff_t fewest = rows / panels, longer = rows % panels;
  const ptrdiff_t step = syn_ceil_div(all.b_row_step, panels), share = step * all.depth;
  const ptrdiff_t last_share = all.depth * all.b_row_step - share;
  syn_tile_run run = all;
  run.tiles = 1;
  for (ptrdiff_t tile = 0; tile < all.tiles; tile++) {
    const char *next = all.b + syn_min(tile + 1, all.tiles - 1) * all.b_tile_step;
    run.b = all.b + tile * all.b_tile_step;
    for (ptrdiff_t panel = 0, row = 0, height; panel < panels; panel++, row += height) {
      height = fewest + (panel < longer);
      run.a = staged + row * SYN_PANEL_STEP;
      run.c = all.c + row * all.c_row_step + tile * kernels->tile_bytes;
      by_height[height - 1](&run, next + syn_min(panel * share, last_share), step);
    }
  }
}

static void multiply_group(const packed_job *job, syn_part at, char *staged) {
  const syn_packed_call *call = job->call;
  syn_panels edge = {syn_float_kernels(), &job->converter, staged,
                     .edge_cols = at.cols % syn_packed_width()};
  for (ptrdiff_t k = 0; k < call->inputs; k += job->block_depth) {
    const syn_window x = rows_at(call->x, call->inputs, at.row, k);
    syn_tile_run run = run_of(job, at, k);
    if (at.rows == 1) {
      multiply_row(run, (const float *)x.data);
    } else {
      syn_copy_2d((syn_window){staged, SYN_PANEL_STEP, 4}, x, at.rows, run.depth, 4);
      multiply_rows(run, staged, at.rows);
    }
    if (!edge.edge_cols) continue;
    edge.b_edge = run.b + run.tiles * run.b_tile_step;
    run.c += run.tiles * run.b_row_step;
    run.tiles = 0;
    syn_multiply_panels(&edge, x, at.rows, run);
  }
  finish(call, at);
}

static void multiply_part(const void *context, ptrdiff_t task, char *scratch) {
  const packed_job *job = context;
  syn_part at = syn_partition_get(&job->partition, task);
  const ptrdiff_t end = at.row + at.rows;
  const ptrdiff_t most = syn_even_blocks(at.rows, GROUP, syn_float_kernels()->tile_rows);
  for (; at.row < end; at.row += most) {
    at.rows = syn_min(most, end - at.row);
    multiply_group(job, at, scratch);
  }
}

syn_status syn_run_packed_linear(const syn_packed_call *call) {
  const syn_work work = ((syn_work)call->tokens + 2) * call->inputs * call->outputs / 24;
  // A part stages its tokens and reads its weights, so few tokens are never cut.
  const ptrdiff_t row_unit =
      call->tokens <= GROUP / 2 ? call->tokens : syn_float_kernels()->tile_rows;
  packed_job job = {call,
                    {1, call->tokens, call->outputs, row_unit, SYN_BLOCK, 4, 4},
                    .block_depth = syn_even_blocks(call->inputs, SYN_PANEL_BYTES / 4, 1)};
  syn_converter_init(&job.converter, SYN_FP32, SYN_FP32);
  const ptrdiff_t tasks = syn_partition_cut(&job.partition, syn_workers_for(work));
  return syn_run_tasks(tasks, work, GROUP * SYN_PANEL_STEP, multiply_part, &job);
}
