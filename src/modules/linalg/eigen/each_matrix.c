#include "modules/linalg/eigen/each_matrix.h"

#include "compute/copy.h"
#include "compute/scratch.h"

static void solve_group(const void *context, ptrdiff_t task, char *room) {
  const syn_eigen_job *job = context;
  job->solve(job, task * job->group, room);
}

static syn_status solve_all(syn_eigen_job *job) {
  syn_batch *batch = job->batch;
  const ptrdiff_t count = batch->count;
  syn_matrix faults, room;
  SYN_TRY(syn_batch_work(batch, 1, syn_ceil_div(count, 4), SYN_FP32, SYN_BY_ROWS, &faults));
  job->faults = memset(faults.data, 0, (size_t)count);
  if (job->allocates) {
    const ptrdiff_t cols = (ptrdiff_t)(job->room_bytes / 8 / job->size + 1);
    SYN_TRY(syn_batch_work(batch, job->size, cols, SYN_FP64, SYN_BY_ROWS, &room));
    for (ptrdiff_t i = 0; i < count; i++) SYN_TRY(job->solve(job, i, room.data));
  } else {
    const ptrdiff_t tasks = syn_ceil_div(count, job->group);
    const syn_work work = (syn_work)tasks * job->size * job->size * (job->size + 40);
    SYN_TRY(syn_run_tasks(tasks, work, job->room_bytes, solve_group, job));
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
