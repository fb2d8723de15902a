#include "modules/fft/compute/smooth.h"

#include "base/error.h"
#include "compute/scratch.h"
#include "modules/fft/compute/blocks.h"

// Longer rows are faster one at a time than side by side.
enum { MOST_ABREAST = 48 };

// Transforms `lines` lines of each matrix, with a line in each lane.
typedef struct sweep {
  const syn_fft_layout *plan;
  syn_fft_stage stage;
  syn_fft_rows matrices;
  ptrdiff_t lines;
  syn_fft_lines from, to;
  const char *twiddles;
  ptrdiff_t block_lines, blocks, spare;
} sweep;

static void sweep_block(const void *context, ptrdiff_t task, char *scratch) {
  const sweep *job = context;
  const syn_fft_kernels *kernels = job->plan->kernels;
  const ptrdiff_t matrix = task / job->blocks, first = task % job->blocks * job->block_lines;
  const ptrdiff_t count = syn_min(job->block_lines, job->lines - first), length = job->stage.length;
  syn_fft_lines from = job->from, to = job->to;
  from.at = job->matrices.from + matrix * job->matrices.from_step + first * from.line_step;
  to.at = job->matrices.to + matrix * job->matrices.to_step + first * to.line_step;
  kernels->gather(&from, count, length, scratch);
  const char *result = run_passes(job->plan, job->stage, syn_ceil_div(count, kernels->lanes),
                                  scratch, scratch + job->spare);
  kernels->scatter(&to, count, length, result, job->matrices.scale,
                   job->twiddles ? job->twiddles + first * length * kernels->width : NULL);
}

static syn_status run_sweep(sweep *job) {
  const syn_fft_kernels *kernels = job->plan->kernels;
  const ptrdiff_t length = job->stage.length, count = job->matrices.count;
  const ptrdiff_t least = job->from.line_step == kernels->width ? LEAST_RUN : 1;
  const ptrdiff_t run =
      syn_min(syn_max(BLOCK_PACKS / length, least), syn_ceil_div(job->lines, kernels->lanes));
  job->block_lines = run * kernels->lanes;
  job->blocks = syn_ceil_div(job->lines, job->block_lines);
  job->spare = run * length * SYN_FFT_PACK + STAGGER;
  return syn_run_tasks(count * job->blocks, work_of(job->plan, length, count * job->lines),
                       2 * (int64_t)job->spare, sweep_block, job);
}

static sweep columns_of(const syn_fft_layout *plan, syn_fft_stage stage,
                        const syn_fft_rows *matrices, ptrdiff_t columns) {
  const ptrdiff_t width = plan->kernels->width;
  const syn_fft_lines lines = {NULL, width, columns * width, matrices->is_inverse};
  return (sweep){plan, stage, *matrices, columns, lines, lines};
}

syn_status syn_fft_smooth_columns(const syn_fft_layout *plan, const syn_fft_rows *matrices,
                                  ptrdiff_t columns) {
  sweep job = columns_of(plan, plan->whole, matrices, columns);
  return run_sweep(&job);
}

static syn_status rows_abreast(const syn_fft_layout *plan, const syn_fft_rows *rows) {
  sweep job = columns_of(plan, plan->whole, rows, 1);
  job.matrices.count = 1;
  job.lines = rows->count;
  job.from.line_step = rows->from_step;
  job.to.line_step = rows->to_step;
  return run_sweep(&job);
}

// The four-step algorithm. The first sweep transposes, so that the second works in place.
static syn_status rows_as_matrices(const syn_fft_layout *plan, const syn_fft_rows *rows) {
  const ptrdiff_t width = plan->kernels->width;
  sweep job = columns_of(plan, plan->first, rows, plan->second.length);
  job.to = (syn_fft_lines){NULL, plan->first.length * width, width, false};
  job.twiddles = plan->tables + plan->between;
  SYN_TRY(run_sweep(&job));
  job = columns_of(plan, plan->second, rows, plan->first.length);
  job.matrices.from = rows->to;
  job.matrices.from_step = rows->to_step;
  job.from.swaps = false;
  return run_sweep(&job);
}

typedef struct joining {
  const syn_fft_layout *plan;
  const syn_fft_rows *rows;
  ptrdiff_t spare;
} joining;

// The elements of a row take turns in the lanes.
static void join_row(const void *context, ptrdiff_t row, char *scratch) {
  const joining *job = context;
  const syn_fft_layout *plan = job->plan;
  const syn_fft_rows *rows = job->rows;
  syn_fft_lines line = {rows->from + row * rows->from_step, .swaps = rows->is_inverse};
  const ptrdiff_t radix = syn_fft_radix(plan->first.length), count = plan->first.length / radix;
  plan->kernels->start(&line, scratch, count, plan->tables + plan->first.twiddles, radix);
  const syn_fft_stage rest = {count,
                              plan->first.twiddles + count * (radix - 1) * plan->kernels->width};
  const char *result = run_passes(plan, rest, radix, scratch, scratch + job->spare);
  line.at = rows->to + row * rows->to_step;
  plan->kernels->join(&line, plan->first.length, result, rows->scale, plan->tables + plan->between);
}

syn_status syn_fft_smooth_rows(const syn_fft_layout *plan, const syn_fft_rows *rows) {
  const ptrdiff_t length = plan->whole.length;
  const bool is_batch = rows->count >= plan->kernels->lanes &&
                        length <= (plan->is_joined ? MOST_ABREAST : SYN_FFT_MAX_WHOLE);
  if (is_batch || !plan->between) return rows_abreast(plan, rows);
  if (!plan->is_joined) return rows_as_matrices(plan, rows);
  const joining job = {plan, rows, length * plan->kernels->width + STAGGER};
  return syn_run_tasks(rows->count, work_of(plan, length, rows->count), 2 * (int64_t)job.spare,
                       join_row, &job);
}
