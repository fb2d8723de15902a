#include "modules/linalg/eigen/each_matrix.h"

#include "compute/copy.h"
#include "compute/scratch.h"

// Threads are not worth running out of memory for.
enum { MOST_SHARED_BYTES = 256 << 20 };

static syn_work work_of(const syn_eigen_job *job, ptrdiff_t tasks) {
  return (syn_work)tasks * job->size * job->size * (job->size + 40);
}

static void finish(const syn_eigen_job *job, ptrdiff_t index, char *room) {
  if (job->finish && !job->faults[index]) job->finish(job, index, room);
}

static void solve_group(const void *context, ptrdiff_t task, char *room) {
  const syn_eigen_job *job = context;
  job->solve(job, task * job->group, room);
  finish(job, task * job->group, room);
}

// The matrices from `first` on, whose rooms are `step` bytes apart.
typedef struct round_job {
  const syn_eigen_job *job;
  ptrdiff_t first, step;
  char *rooms;
} round_job;

static void finish_round(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  const round_job *own = context;
  for (; begin < end; begin++) finish(own->job, own->first + begin, own->rooms + begin * own->step);
}

// Solves a matrix for each thread, one after another, and then finishes those side by side.
static syn_status solve_in_rounds(const syn_eigen_job *job) {
  const ptrdiff_t count = job->batch->count;
  ptrdiff_t together = syn_min(count, syn_worker_count());
  if (!job->finish || together * job->room_bytes > MOST_SHARED_BYTES) together = 1;
  const ptrdiff_t cols = (ptrdiff_t)(job->room_bytes / 8 / job->size + 1);
  syn_matrix rooms;
  SYN_TRY(syn_batch_work(job->batch, together * job->size, cols, SYN_FP64, SYN_BY_ROWS, &rooms));
  round_job own = {job, 0, job->size * cols * 8, rooms.data};
  for (; own.first < count; own.first += together) {
    together = syn_min(together, count - own.first);
    for (ptrdiff_t i = 0; i < together; i++)
      SYN_TRY(job->solve(job, own.first + i, own.rooms + i * own.step));
    syn_parallel_for(together, work_of(job, together), finish_round, &own);
  }
  return SYN_OK;
}

static syn_status solve_all(syn_eigen_job *job) {
  syn_batch *batch = job->batch;
  const ptrdiff_t count = batch->count;
  syn_matrix faults;
  SYN_TRY(syn_batch_work(batch, 1, syn_ceil_div(count, 4), SYN_FP32, SYN_BY_ROWS, &faults));
  job->faults = memset(faults.data, 0, (size_t)count);
  if (job->allocates) {
    SYN_TRY(solve_in_rounds(job));
  } else {
    const ptrdiff_t tasks = syn_ceil_div(count, job->group);
    SYN_TRY(syn_run_tasks(tasks, work_of(job, tasks), job->room_bytes, solve_group, job));
  }
  for (ptrdiff_t i = 0; i < count; i++)
    if (job->faults[i])
      return syn_batch_fail(batch, i,
                            job->faults[i] == SYN_NOT_FINITE
                                ? "holds NaN or an infinity; replace those first"
                                : "has eigenvalues that did not converge; perturb it slightly");
  return SYN_OK;
}

syn_status syn_solve_each(syn_eigen_job *job, syn_dtype value_dtype, syn_dtype vector_dtype,
                          bool wants_vectors) {
  syn_batch *batch = job->batch;
  SYN_TRY(syn_batch_result(batch, value_dtype, 1, 1, job->size));
  if (wants_vectors) SYN_TRY(syn_batch_result(batch, vector_dtype, 2, job->size, job->size));
  if (!batch->count || !job->size) return SYN_OK;
  job->values = syn_batch_output(batch, 0, 0).data;
  if (wants_vectors) job->vectors = syn_batch_output(batch, 1, 0).data;
  syn_tensor dense;
  SYN_TRY(syn_dense_as(&batch->input, batch->dtype, &dense));
  job->input = syn_data(&dense);
  const syn_status status = solve_all(job);
  syn_release(&dense);
  return status;
}

double syn_scale_to_one(syn_matrix matrix, double largest) {
  const int most = syn_is_single(matrix.dtype) ? 126 : 1022;
  const double scale = syn_two_to((int)syn_max(-most, syn_min(syn_exponent_of(largest), most)));
  syn_matrix_scale(matrix, 1 / scale);
  return scale;
}
