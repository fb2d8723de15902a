#include "modules/fft/compute/real_matrices.h"

#include "base/error.h"
#include "modules/fft/compute/blocks.h"

// One of the two sweeps over matrices of real numbers, in blocks that are `run` packs wide.
typedef struct real_sweep {
  const syn_fft_layout *plan;
  const syn_fft_rows *rows;
  char *middle;
  ptrdiff_t packs, run, blocks, spare;
} real_sweep;

// Neighbouring columns fill both parts of a pack. The last pack runs on into the matrix's next row,
// which gives columns that nothing reads.
static void real_columns(const void *context, ptrdiff_t task, char *scratch) {
  const real_sweep *job = context;
  const syn_fft_layout *plan = job->plan;
  const ptrdiff_t row = task / job->blocks, first = task % job->blocks * job->run;
  const ptrdiff_t run = syn_min(job->run, job->packs - first), part = plan->kernels->width / 2;
  const ptrdiff_t skipped = first * SYN_FFT_PACK, done = 2 * skipped * plan->kept;
  plan->kernels->copy_packs(job->rows->from + row * job->rows->from_step + skipped,
                            plan->second.length * part, plan->length * part - skipped, run,
                            plan->first.length, scratch);
  const char *result = run_passes(plan, plan->first, run, scratch, scratch + job->spare);
  plan->kernels->separate(result, run, plan->first.length, plan->kept,
                          plan->tables + plan->between + done,
                          job->middle + row * syn_fft_kept_bytes(plan) + done);
}

// A result past the middle of the spectrum is the conjugate of one that no kept term gives.
static void kept_terms(const void *context, ptrdiff_t task, char *scratch) {
  const real_sweep *job = context;
  const syn_fft_layout *plan = job->plan;
  const syn_fft_kernels *kernels = plan->kernels;
  const syn_fft_rows *rows = job->rows;
  const ptrdiff_t row = task / job->blocks, first = task % job->blocks * job->run;
  const ptrdiff_t run = syn_min(job->run, job->packs - first), width = kernels->width;
  const ptrdiff_t skipped = first * SYN_FFT_PACK, half = plan->second.length / 2;
  kernels->copy_packs(job->middle + row * syn_fft_kept_bytes(plan) + skipped, plan->kept * width,
                      PTRDIFF_MAX, run, plan->second.length, scratch);
  const char *result = run_passes(plan, plan->second, run, scratch, scratch + job->spare);
  const ptrdiff_t count =
      syn_min(run * kernels->lanes, plan->first.length / 2 + 1 - first * kernels->lanes);
  const ptrdiff_t step = plan->first.length * width;
  char *to = rows->to + row * rows->to_step;
  const syn_fft_lines back = {to + half * step - skipped, -width, -step, false, !rows->is_inverse};
  kernels->scatter(&back, count, half, result + (half + 1) * run * SYN_FFT_PACK, rows->scale / 2,
                   NULL);
  const syn_fft_lines ahead = {to + skipped, width, step, false, rows->is_inverse};
  kernels->scatter(&ahead, count, half + 1, result, rows->scale / 2, NULL);
}

static syn_status run_real_sweep(real_sweep job, ptrdiff_t length, ptrdiff_t lines,
                                 void (*block)(const void *, ptrdiff_t, char *)) {
  job.packs = syn_ceil_div(lines, job.plan->kernels->lanes);
  job.run = syn_min(syn_max(BLOCK_PACKS / length, LEAST_RUN / 2), job.packs);
  job.blocks = syn_ceil_div(job.packs, job.run);
  job.spare = job.run * length * SYN_FFT_PACK + STAGGER;
  return syn_run_tasks(job.rows->count * job.blocks,
                       work_of(job.plan, length, job.rows->count * lines), 2 * (int64_t)job.spare,
                       block, &job);
}

// Both sweeps, for as many rows as there are lanes.
static void matrices_abreast(const void *context, ptrdiff_t task, char *scratch) {
  const real_sweep *job = context;
  const syn_fft_layout *plan = job->plan;
  const syn_fft_kernels *kernels = plan->kernels;
  const syn_fft_rows *rows = job->rows;
  const ptrdiff_t row = task * kernels->lanes, count = syn_min(kernels->lanes, rows->count - row);
  const ptrdiff_t height = plan->first.length, columns = plan->second.length,
                  width = kernels->width;
  const ptrdiff_t pairs = columns / 2 + 1, terms = height / 2 + 1;
  char *const from = rows->from + row * rows->from_step, *const to = rows->to + row * rows->to_step;
  const ptrdiff_t half = plan->length / 2;
  char *const numbers = scratch + job->spare;
  kernels->gather(&(syn_fft_lines){from, rows->from_step, width}, count, half, numbers);
  // The last number has none after it, so it pairs with the one before.
  const syn_fft_lines last = {from + half * width - width / 2, rows->from_step, width, true};
  kernels->gather(&last, count, 1, numbers + half * SYN_FFT_PACK);
  kernels->copy_packs(numbers, columns * SYN_FFT_PACK / 2, PTRDIFF_MAX, pairs, height, scratch);
  char *const block = run_passes(plan, plan->first, pairs, scratch, scratch + job->spare);
  char *const other = block == scratch ? scratch + job->spare : scratch;
  kernels->separate_abreast(block, columns, height, plan->kept, plan->tables + plan->between,
                            other);
  const char *result = run_passes(plan, plan->second, terms, other, block);
  for (ptrdiff_t i = columns; i--;) {
    const bool is_past = i >= pairs;
    const syn_fft_lines lines = {to + (is_past ? columns - i : i) * height * width, rows->to_step,
                                 is_past ? -width : width, false, is_past != rows->is_inverse};
    kernels->scatter(&lines, count, terms, result + i * terms * SYN_FFT_PACK, rows->scale / 2,
                     NULL);
  }
}

// The four-step algorithm, with half as many lines in each sweep.
syn_status syn_fft_real_matrices(const syn_fft_layout *plan, const syn_fft_rows *rows,
                                 char *middle) {
  real_sweep job = {plan, rows, middle};
  if (rows->count >= plan->kernels->lanes && plan->length <= SYN_FFT_MAX_WHOLE) {
    job.spare = (plan->first.length / 2 + 1) * (plan->second.length + 1) * SYN_FFT_PACK + STAGGER;
    return syn_run_tasks(syn_ceil_div(rows->count, plan->kernels->lanes),
                         work_of(plan, plan->terms, rows->count), 2 * (int64_t)job.spare,
                         matrices_abreast, &job);
  }
  SYN_TRY(run_real_sweep(job, plan->first.length, plan->second.length / 2 + 1, real_columns));
  return run_real_sweep(job, plan->second.length, plan->kept, kept_terms);
}
