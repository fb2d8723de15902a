#include "modules/fft/compute/rows.h"

#include "base/error.h"
#include "compute/temporary.h"
#include "modules/fft/compute/real_matrices.h"
#include "parallel/parallel.h"

// Threads share a row in pieces of whole packs. A batch goes through all its steps in groups of
// rows, which stay in the cache.
enum { PIECE = 4096, GROUP_BYTES = 256 << 10 };

typedef struct row_job {
  syn_fft_row_kernel *kernel;
  const syn_fft_row *row;
  const syn_fft_rows *rows;
  ptrdiff_t length, pieces;
} row_job;

static void run_pieces(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  const row_job *job = context;
  const syn_fft_rows *rows = job->rows;
  for (; begin < end; begin++) {
    const ptrdiff_t row = begin / job->pieces, first = begin % job->pieces * PIECE;
    job->kernel(job->row, rows->from + row * rows->from_step, rows->to + row * rows->to_step, first,
                syn_min(first + PIECE, job->length));
  }
}

static void along_rows(syn_fft_row_kernel *kernel, const syn_fft_row *row, const syn_fft_rows *rows,
                       ptrdiff_t length) {
  const row_job job = {kernel, row, rows, length, syn_ceil_div(length, PIECE)};
  syn_parallel_for(rows->count * job.pieces, (syn_work)rows->count * length, run_pieces, &job);
}

static void multiply(const syn_fft_layout *plan, const syn_fft_row *row, const syn_fft_rows *rows) {
  along_rows(plan->kernels->multiply, row, rows, row->length);
}

static void fold(const syn_fft_layout *plan, syn_fft_row row, const syn_fft_rows *rows) {
  row.table = plan->tables + plan->fold;
  row.length = plan->length;
  along_rows(plan->kernels->fold, &row, rows, syn_max(plan->length / 2, 1));
}

typedef syn_status group_steps(const syn_fft_layout *plan, const syn_fft_rows *group,
                               char *scratch);

// `scratch` has `scratch_step` bytes for each row of a group.
static syn_status in_groups(const syn_fft_layout *plan, const syn_fft_rows *rows,
                            int64_t scratch_step, group_steps *steps) {
  const ptrdiff_t fitting = GROUP_BYTES / (plan->whole.length * plan->kernels->width);
  const ptrdiff_t most = syn_min(fitting > 4 ? fitting & -4 : syn_max(fitting, 1), rows->count);
  syn_storage *storage;
  void *scratch;
  SYN_TRY(syn_new_scratch((uint64_t)(most * scratch_step), &storage, &scratch));
  syn_status status = SYN_OK;
  for (ptrdiff_t done = 0; done < rows->count && status == SYN_OK; done += most) {
    syn_fft_rows group = *rows;
    group.from += done * rows->from_step;
    group.to += done * rows->to_step;
    group.count = syn_min(most, rows->count - done);
    status = steps(plan, &group, scratch);
  }
  syn_storage_release(storage);
  return status;
}

// Bluestein's algorithm: as 2jk = j² + k² - (k - j)², a transform is a convolution with a chirp.
static syn_status convolve(const syn_fft_layout *plan, const syn_fft_rows *rows, char *signal) {
  const ptrdiff_t step = plan->whole.length * plan->kernels->width, count = rows->count;
  const ptrdiff_t used = plan->length * plan->kernels->width;
  char *spectrum = signal + count * step;
  // A filter that gives half of the terms takes half of them if it is mirrored, which swapping the
  // two directions does.
  const bool mirrors = rows->has_half;
  const char *chirp = plan->tables + plan->chirp;
  multiply(plan, &(syn_fft_row){chirp, plan->length, 1, .flips_input = rows->is_inverse},
           &(syn_fft_rows){rows->from, signal, rows->from_step, step, count});
  for (ptrdiff_t i = 0; i < count; i++) memset(signal + i * step + used, 0, (size_t)(step - used));
  SYN_TRY(
      syn_fft_smooth_rows(plan, &(syn_fft_rows){signal, spectrum, step, step, count, mirrors, 1}));
  multiply(plan, &(syn_fft_row){plan->tables + plan->filter, plan->whole.length, 1},
           &(syn_fft_rows){spectrum, spectrum, step, step, count});
  SYN_TRY(
      syn_fft_smooth_rows(plan, &(syn_fft_rows){spectrum, signal, step, step, count, !mirrors, 1}));
  multiply(plan, &(syn_fft_row){chirp, plan->length, rows->scale, .flips_output = rows->is_inverse},
           &(syn_fft_rows){signal, rows->to, step, rows->to_step, count});
  return SYN_OK;
}

syn_status syn_fft_complex_rows(const syn_fft_layout *plan, const syn_fft_rows *rows) {
  if (!plan->chirp) return syn_fft_smooth_rows(plan, rows);
  return in_groups(plan, rows, 2 * (int64_t)plan->whole.length * plan->kernels->width, convolve);
}

// Rader's algorithm: in the order of a generator's powers, a transform of prime length is a
// correlation. For real numbers it splits into one with cosines and one with sines, each half as
// long, which run as the two parts of one complex signal.
static syn_status correlate(const syn_fft_layout *plan, const syn_fft_rows *rows, char *signal) {
  const syn_fft_kernels *kernels = plan->kernels;
  const ptrdiff_t whole = plan->whole.length, step = whole * kernels->width, count = rows->count;
  const ptrdiff_t half = plan->length / 2, used = half * kernels->width;
  char *spectrum = signal + count * step;
  const syn_fft_row powers = {plan->tables + plan->powers, plan->length, rows->scale,
                              .flips_output = rows->is_inverse};
  const syn_fft_row filter = {plan->tables + plan->filter, whole, rows->scale};
  along_rows(kernels->to_powers, &powers,
             &(syn_fft_rows){rows->from, signal, rows->from_step, step, count}, half);
  for (ptrdiff_t i = 0; i < count; i++) memset(signal + i * step + used, 0, (size_t)(step - used));
  SYN_TRY(
      syn_fft_smooth_rows(plan, &(syn_fft_rows){signal, spectrum, step, step, count, false, 1}));
  for (ptrdiff_t i = 0; i < count; i++)
    kernels->correlate_first(&filter, rows->from + i * rows->from_step, spectrum + i * step,
                             rows->to + i * rows->to_step);
  along_rows(kernels->correlate, &filter, &(syn_fft_rows){spectrum, spectrum, step, step, count},
             whole / 2);
  SYN_TRY(syn_fft_smooth_rows(plan, &(syn_fft_rows){spectrum, signal, step, step, count, true, 1}));
  along_rows(kernels->from_powers, &powers,
             &(syn_fft_rows){signal, rows->to, step, rows->to_step, count}, half);
  return SYN_OK;
}

static int64_t odd_scratch_step(const syn_fft_layout *plan) {
  return plan->kept ? syn_fft_kept_bytes(plan)
                    : 2 * (int64_t)plan->whole.length * plan->kernels->width;
}

static syn_status from_odd(const syn_fft_layout *plan, const syn_fft_rows *rows, char *scratch) {
  return plan->kept ? syn_fft_real_matrices(plan, rows, scratch) : correlate(plan, rows, scratch);
}

// Hartley's transform is real and its own inverse, so the way back is a forward transform too.
static syn_status to_odd(const syn_fft_layout *plan, const syn_fft_rows *rows, char *scratch) {
  const ptrdiff_t step = plan->terms * plan->kernels->width, count = rows->count;
  char *terms = scratch + count * odd_scratch_step(plan);
  syn_fft_row row = {.length = plan->length, .flips_input = !rows->is_inverse};
  along_rows(plan->kernels->to_hartley, &row, rows, plan->length / 2);
  SYN_TRY(from_odd(plan,
                   &(syn_fft_rows){rows->to, terms, rows->to_step, step, count, false, rows->scale},
                   scratch));
  row.flips_input = false;
  along_rows(plan->kernels->to_hartley, &row,
             &(syn_fft_rows){terms, rows->to, step, rows->to_step, count}, plan->length / 2);
  return SYN_OK;
}

// The inverse transform of real numbers is the conjugate of the forward one.
syn_status syn_fft_from_real_rows(const syn_fft_layout *plan, const syn_fft_rows *rows) {
  if (!plan->is_folded) return in_groups(plan, rows, odd_scratch_step(plan), from_odd);
  syn_fft_rows pairs = {rows->from, rows->to, rows->from_step, rows->to_step, rows->count,
                        false,      1};
  SYN_TRY(syn_fft_complex_rows(plan, &pairs));
  pairs.from = rows->to;
  pairs.from_step = rows->to_step;
  fold(plan, (syn_fft_row){.scale = rows->scale / 2, .flips_output = rows->is_inverse}, &pairs);
  return SYN_OK;
}

// Folding is undone by folding the conjugates.
static syn_status unfold(const syn_fft_layout *plan, const syn_fft_rows *rows, char *pairs) {
  const ptrdiff_t step = plan->length * plan->kernels->width;
  const syn_fft_row row = {.scale = rows->scale,
                           .flips_input = rows->is_inverse,
                           .flips_output = true,
                           .is_inverse = true};
  fold(plan, row, &(syn_fft_rows){rows->from, pairs, rows->from_step, step, rows->count});
  return syn_fft_complex_rows(
      plan, &(syn_fft_rows){pairs, rows->to, step, rows->to_step, rows->count, true, 1});
}

syn_status syn_fft_to_real_rows(const syn_fft_layout *plan, const syn_fft_rows *rows) {
  if (!plan->is_folded)
    return in_groups(plan, rows,
                     odd_scratch_step(plan) + (int64_t)plan->terms * plan->kernels->width, to_odd);
  return in_groups(plan, rows, (int64_t)plan->length * plan->kernels->width, unfold);
}
