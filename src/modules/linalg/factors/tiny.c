#include "modules/linalg/factors/tiny.h"

#include "compute/copy.h"
#include "compute/temporary.h"
#include "modules/linalg/base/vectors.h"
#include "parallel/parallel.h"

// The most rows, and the most right-hand sides.
enum { TINY = 8 };
// The matrices of a task: a multiple of every dtype's lanes.
enum { TASK = 64 };

typedef struct tiny_job {
  syn_tiny_op op;
  ptrdiff_t count, n, sides;
  bool is_upper;
  const void *a, *b; // dense
  void *result;
  void (*kernel)(const struct tiny_job *job, ptrdiff_t first, ptrdiff_t end);
} tiny_job;

#define SYN_TEMPLATE "modules/linalg/factors/tiny.inc"
#include "modules/linalg/base/each_dtype.h"

static void run_tasks(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  const tiny_job *job = context;
  for (; begin < end; begin++)
    job->kernel(job, begin * TASK, syn_min((begin + 1) * TASK, job->count));
}

// The operand with a matrix for each of the batch, borrowed if it is so already.
static syn_status spread(const syn_batch *batch, const syn_tensor *operand, syn_tensor *dense) {
  const int32_t *sizes = operand->shape + operand->rank - 2;
  if (syn_size(operand) / (sizes[0] * sizes[1]) == batch->count)
    return syn_dense_as(operand, batch->dtype, dense);
  syn_shape shape = batch->shape;
  for (int i = 0; i < 2; i++) shape.sizes[shape.rank++] = sizes[i];
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, batch->dtype, dense));
  syn_copy_into(dense, operand);
  return SYN_OK;
}

static syn_status run_tiny(const syn_batch *batch, syn_tiny_op op, const syn_tensor *b) {
  static void (*const kernels[])(const tiny_job *, ptrdiff_t, ptrdiff_t) = {SYN_EACH_DTYPE(run)};
  syn_tensor dense[2] = {0};
  syn_status status = spread(batch, &batch->input, dense);
  if (status == SYN_OK && b) status = spread(batch, b, dense + 1);
  if (status == SYN_OK) {
    const ptrdiff_t n = batch->rows, sides = b ? b->shape[b->rank - 1] : op == SYN_TINY_INV ? n : 0;
    const tiny_job job = {op,
                          batch->count,
                          n,
                          sides,
                          batch->flags & SYN_READS_UPPER,
                          syn_data(dense),
                          b ? syn_data(dense + 1) : NULL,
                          batch->results->base,
                          kernels[syn_dtype_slot(batch->dtype)]};
    syn_parallel_for(syn_ceil_div(job.count, TASK), (syn_work)job.count * n * n * (n + sides) / 4,
                     run_tasks, &job);
  }
  syn_release(dense);
  syn_release(dense + 1);
  return status;
}

syn_status syn_run_tiny_or(syn_batch *batch, syn_tiny_op op, const syn_tensor *b,
                           syn_general_fn *general, void *context) {
  const ptrdiff_t size = syn_size(batch->results);
  if (!size) return SYN_OK;
  const bool is_tiny = batch->rows && batch->rows <= TINY && (!b || b->shape[b->rank - 1] <= TINY);
  if (is_tiny) {
    SYN_TRY(run_tiny(batch, op, b));
    if (syn_vectors_for(batch->dtype)->largest(size, batch->results->base) <= DBL_MAX)
      return SYN_OK;
  }
  for (ptrdiff_t i = 0; i < batch->count; i++)
    if (!is_tiny || !(syn_matrix_largest(syn_batch_output(batch, 0, i)) <= DBL_MAX))
      SYN_TRY(general(batch, i, context));
  return SYN_OK;
}
