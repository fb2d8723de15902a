#include "compute/scratch.h"

#include "base/memory.h"
#include "compute/temporary.h"

typedef struct scratch_job {
  syn_scratch_task *run;
  const void *job;
  char *scratch;
  ptrdiff_t step;
} scratch_job;

static void run_range(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const scratch_job *job = context;
  for (; begin < end; begin++) job->run(job->job, begin, job->scratch + worker * job->step);
}

syn_status syn_run_tasks(ptrdiff_t count, syn_work work, int64_t scratch_bytes,
                         syn_scratch_task *run, const void *job) {
  // Threads are not worth running out of memory for.
  enum { MOST_SHARED_BYTES = 256 << 20 };
  const int64_t step = (scratch_bytes + SYN_ALIGNMENT - 1) & -SYN_ALIGNMENT;
  const int threads =
      count > 1 && step * syn_worker_count() <= MOST_SHARED_BYTES ? syn_workers_for(work) : 1;
  if (step > SYN_MAX_SIZE) return syn_out_of_memory((uint64_t)step);
  syn_storage *storage;
  void *scratch;
  SYN_TRY(syn_new_scratch((uint64_t)(step * threads), &storage, &scratch));
  const scratch_job own = {run, job, scratch, (ptrdiff_t)step};
  syn_parallel_for(count, threads > 1 ? work : 0, run_range, &own);
  syn_storage_release(storage);
  return SYN_OK;
}
