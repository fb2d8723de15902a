#include "modules/linalg/orthogonal/each.h"

#include "base/simd.h"
#include "compute/copy.h"
#include "compute/scratch.h"
#include "compute/temporary.h"
#include "modules/linalg/orthogonal/reflect.h"
#include "modules/linalg/orthogonal/rotate.h"
#include <stdatomic.h>

// Up to this many elements, a plain loop copies faster than the core can start to.
enum { FEW_ELEMENTS = 144 };

void *syn_arena_take(syn_arena *arena, uint64_t bytes) {
  char *taken = arena->bytes ? arena->bytes + arena->used : NULL;
  arena->used += (bytes + 15) / 16 * 16;
  return taken;
}

syn_matrix syn_arena_matrix(syn_arena *arena, ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype) {
  syn_matrix m = syn_matrix_over(NULL, rows, cols, dtype, SYN_BY_COLUMNS);
  // Columns that are a large power of two apart would compete for the same lines of the cache.
  if (rows && rows % 128 == 0) m.col_step += 64 / m.width;
  m.data = syn_arena_take(arena, (uint64_t)m.col_step * (uint64_t)cols * (uint64_t)m.width);
  return m;
}

SYN_INLINE void move_elements(syn_matrix target, syn_matrix source, ptrdiff_t width) {
  for (ptrdiff_t i = 0; i < target.rows; i++)
    for (ptrdiff_t j = 0; j < target.cols; j++)
      memcpy(target.data + (i * target.row_step + j * target.col_step) * width,
             source.data + (i * source.row_step + j * source.col_step) * width, (size_t)width);
}

void syn_move_matrix(syn_matrix target, syn_matrix source) {
  if (target.rows * target.cols > FEW_ELEMENTS) {
    syn_matrix_copy(target, source);
    return;
  }
  if (target.width == 4) move_elements(target, source, 4);
  if (target.width == 8) move_elements(target, source, 8);
  if (target.width == 16) move_elements(target, source, 16);
  if (source.is_conjugated) syn_matrix_conjugate(target);
}

double syn_load_scaled(syn_matrix target, syn_matrix source) {
  syn_move_matrix(target, source);
  const double scale = syn_safe_scale(syn_matrix_largest(source), target.dtype);
  if (scale != 1) syn_matrix_scale(target, 1 / scale);
  return scale;
}

typedef struct batch_job {
  syn_task first;
  syn_decomposition *decompose;
  syn_lane_decomposition *in_lanes;
  ptrdiff_t group; // of matrices, in a thread's task
  _Atomic ptrdiff_t *unconverged;
} batch_job;

static syn_task task_at(const batch_job *job, ptrdiff_t index, char *scratch) {
  syn_task task = {job->first.batch, job->first.options, index, job->first.input, {scratch}};
  task.input.data += index * task.input.rows * task.input.cols * task.input.width;
  return task;
}

static syn_status decompose_one(const batch_job *job, ptrdiff_t index, char *scratch) {
  syn_task task = task_at(job, index, scratch);
  const syn_status status = job->decompose(&task);
  if (status == SYN_ERROR_LINALG) *job->unconverged = index;
  return status;
}

static void decompose_small(const void *context, ptrdiff_t group, char *scratch) {
  const batch_job *job = context;
  const syn_task first = task_at(job, group * job->group, scratch);
  const ptrdiff_t count = syn_min(job->group, first.batch->count - first.index);
  const unsigned left = job->in_lanes ? job->in_lanes(&first, count) : 1;
  for (ptrdiff_t i = 0; i < count; i++)
    if (left >> i & 1) decompose_one(job, first.index + i, scratch);
}

static syn_status decompose_large(const batch_job *job, uint64_t bytes) {
  syn_storage *storage;
  void *scratch;
  SYN_TRY(syn_new_scratch(bytes, &storage, &scratch));
  syn_status status = SYN_OK;
  for (ptrdiff_t i = 0; i < job->first.batch->count && status == SYN_OK; i++)
    status = decompose_one(job, i, scratch);
  syn_storage_release(storage);
  return status;
}

static syn_status decompose_all(batch_job *job) {
  const syn_batch *batch = job->first.batch;
  const ptrdiff_t size = batch->rows * batch->cols, longer = syn_max(batch->rows, batch->cols);
  const syn_vectors *vectors = syn_vectors_for(batch->dtype);
  if (!(vectors->largest(batch->count * size, job->first.input.data) <= DBL_MAX)) {
    ptrdiff_t index = 0;
    while (vectors->largest(size, task_at(job, index, NULL).input.data) <= DBL_MAX) index++;
    return syn_batch_fail(batch, index, "holds NaN or an infinity; replace those first");
  }
  SYN_TRY(job->decompose(&job->first));
  const uint64_t bytes = job->first.arena.used + 1;
  const syn_status status =
      longer > syn_min(SYN_UNBLOCKED_ROWS, SYN_FEW_ROTATED)
          ? decompose_large(job, bytes)
          : syn_run_tasks(syn_ceil_div(batch->count, job->group),
                          (syn_work)batch->count * (200 + size * (20 + longer)), (int64_t)bytes,
                          decompose_small, job);
  if (*job->unconverged < 0) return status;
  return syn_batch_fail(batch, *job->unconverged, "did not converge; try another precision");
}

syn_status syn_decompose_each(const syn_batch *batch, syn_decomposition *decompose,
                              syn_lane_decomposition *in_lanes, const void *options) {
  bool is_empty = true;
  for (int i = 0; i < batch->result_count; i++) is_empty &= !syn_size(batch->results + i);
  if (is_empty) return SYN_OK;
  syn_tensor dense;
  SYN_TRY(syn_dense_as(&batch->input, batch->dtype, &dense));
  _Atomic ptrdiff_t unconverged = -1;
  const syn_matrix first =
      syn_matrix_over(syn_data(&dense), batch->rows, batch->cols, batch->dtype, SYN_BY_ROWS);
  const ptrdiff_t group = in_lanes ? SYN_VECTOR / first.width : 1;
  const syn_status status = decompose_all(
      &(batch_job){{batch, options, 0, first}, decompose, in_lanes, group, &unconverged});
  syn_release(&dense);
  return status;
}
