// A weight's gradient is the dot product, over every position of the batch, of its filter's
// gradient with the pixels that it met. Both are gathered a block at a time, for the product's dot
// kernels.
#include "modules/grad/compute/windows.h"

#include "base/error.h"
#include "base/memory.h"
#include "compute/gemm.h"
#include "compute/scratch.h"
#include "compute/temporary.h"
#include "modules/nn/kernels/patches.h"
#include <synor/reduce.h>

enum {
  BLOCK_POSITIONS = 384,
  BLOCK_FILTERS = 128,
  BLOCK_TAPS = 144,
  CACHED_TAPS = 12,                // stay in the first-level cache while the filters pass
  ROW_STEP = BLOCK_POSITIONS + 16, // the odd cache line keeps rows out of each other's cache sets
  // With fewer blocks of weights, the positions are cut into slices too, whatever the threads.
  FEWEST_TASKS = 16,
};

typedef struct filter_job {
  const syn_tensor *x, *gradient;
  const syn_conv_options *options;
  const int32_t *taps;
  ptrdiff_t filters, depth; // of a group
  ptrdiff_t positions, slice_positions, filter_blocks, tap_blocks;
  float *sums; // [slices, groups, filters, depth]
} filter_job;

typedef struct block {
  ptrdiff_t group, filter, filters, tap, taps, position, positions;
} block;

static void gather_gradients(const filter_job *job, block at, float *rows) {
  const int32_t *sizes = job->gradient->shape;
  const ptrdiff_t area = (ptrdiff_t)sizes[2] * sizes[3];
  float *planes = (float *)syn_data(job->gradient) + (at.group * job->filters + at.filter) * area;
  for (ptrdiff_t done = 0, count; done < at.positions; done += count) {
    const ptrdiff_t image = (at.position + done) / area, first = (at.position + done) % area;
    count = syn_min(area - first, at.positions - done);
    syn_copy_2d((syn_window){(char *)(rows + done), 4 * (ptrdiff_t)ROW_STEP, 4},
                (syn_window){(char *)(planes + image * sizes[1] * area + first), 4 * area, 4},
                at.filters, count, 4);
  }
}

static void gather_patches(const filter_job *job, block at, float *rows) {
  const syn_tensor *x = job->x;
  const float *planes =
      (const float *)syn_data(x) + at.group * (x->shape[1] / job->options->groups) * x->strides[1];
  syn_patch_walk walk =
      syn_walk_patches(x, job->gradient->shape + 2, job->options->stride, at.position);
  for (ptrdiff_t i = 0; i < at.positions; i += SYN_PATCHES) {
    int32_t places[SYN_PATCHES];
    syn_next_patches(&walk, at.positions - i, places);
    syn_pack_patches(rows + i, ROW_STEP, planes, job->taps + at.tap, at.taps, places);
  }
}

static void add_block(const filter_job *job, block at, float *sums, bool accumulates,
                      float *patches) {
  float *gradients = patches + at.taps * ROW_STEP;
  gather_patches(job, at, patches);
  gather_gradients(job, at, gradients);
  // The kernels need a whole vector.
  for (; at.positions < 4; at.positions++)
    for (ptrdiff_t row = 0; row < at.taps + at.filters; row++)
      patches[row * ROW_STEP + at.positions] = 0;
  syn_dot_kernel *const *dots = syn_float_kernels()->dot;
  syn_dot_run run = {at.positions, .a_row_step = 4 * (ptrdiff_t)ROW_STEP,
                     .b_col_step = 4 * (ptrdiff_t)ROW_STEP, .c_row_step = 4 * job->depth,
                     .accumulates = accumulates};
  for (ptrdiff_t tap = 0; tap < at.taps; tap += CACHED_TAPS) {
    run.cols = syn_min(CACHED_TAPS, at.taps - tap);
    run.b = (const char *)(patches + tap * ROW_STEP);
    for (ptrdiff_t filter = 0; filter < at.filters; filter += SYN_DOT_ROWS) {
      run.a = (const char *)(gradients + filter * ROW_STEP);
      run.c = (char *)(sums + filter * job->depth + tap);
      dots[syn_min(SYN_DOT_ROWS, at.filters - filter) - 1](&run);
    }
  }
}

static void run_task(const void *context, ptrdiff_t task, char *scratch) {
  const filter_job *job = context;
  const ptrdiff_t matrix = task / job->tap_blocks / job->filter_blocks,
                  groups = job->options->groups;
  block at = {matrix % groups, task / job->tap_blocks % job->filter_blocks * BLOCK_FILTERS,
              .tap = task % job->tap_blocks * BLOCK_TAPS};
  at.filters = syn_min(BLOCK_FILTERS, job->filters - at.filter);
  at.taps = syn_min(BLOCK_TAPS, job->depth - at.tap);
  float *sums = job->sums + (matrix * job->filters + at.filter) * job->depth + at.tap;
  const ptrdiff_t first = matrix / groups * job->slice_positions;
  const ptrdiff_t end = first + syn_min(job->slice_positions, job->positions - first);
  for (at.position = first; at.position < end; at.position += at.positions) {
    at.positions = syn_min(BLOCK_POSITIONS, end - at.position);
    add_block(job, at, sums, at.position > first, (float *)scratch);
  }
}

static syn_status run_slices(filter_job *job, const syn_tensor *out) {
  const ptrdiff_t blocks = job->options->groups * job->filter_blocks * job->tap_blocks;
  job->slice_positions = syn_round_up(
      syn_ceil_div(job->positions, syn_ceil_div(FEWEST_TASKS, blocks)), BLOCK_POSITIONS);
  const int32_t slices = (int32_t)syn_ceil_div(job->positions, job->slice_positions),
                size = syn_size(out);
  syn_tensor sums = syn_borrow(out);
  if (slices > 1) SYN_TRY(syn_new_tensor((const int32_t[]){slices, size}, 2, SYN_FP32, &sums));
  job->sums = syn_data(&sums);
  const int64_t rows = syn_min(BLOCK_TAPS, job->depth) + syn_min(BLOCK_FILTERS, job->filters);
  syn_status status = syn_run_tasks(slices * blocks, (syn_work)job->positions * size / 16,
                                    4 * rows * ROW_STEP, run_task, job);
  syn_tensor flat = {
      .base = syn_data(out), .dtype = SYN_FP32, .rank = 1, .shape = {size}, .strides = {1}};
  if (status == SYN_OK && slices > 1)
    status = syn_reduce(SYN_SUM, &sums, &(syn_reduce_options){SYN_LIST(0)}, &flat);
  syn_release(&sums);
  return status;
}

syn_status syn_run_filter_gradient(const syn_tensor *x, const syn_tensor *gradient,
                                   const syn_conv_options *options, const syn_tensor *out) {
  filter_job job = {x,
                    gradient,
                    options,
                    .filters = out->shape[0] / options->groups,
                    .depth = syn_size(out) / out->shape[0],
                    .positions = syn_size(gradient) / gradient->shape[1]};
  job.filter_blocks = syn_ceil_div(job.filters, BLOCK_FILTERS);
  job.tap_blocks = syn_ceil_div(job.depth, BLOCK_TAPS);
  syn_storage *storage;
  void *taps;
  SYN_TRY(syn_new_scratch(4 * (uint64_t)job.depth, &storage, &taps));
  syn_find_taps(taps, x, out->shape + 1, options->dilation);
  job.taps = taps;
  const syn_status status = run_slices(&job, out);
  syn_storage_release(storage);
  return status;
}
