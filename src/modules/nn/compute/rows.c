#include "modules/nn/compute/rows.h"

#include "parallel/parallel.h"

typedef struct rows_job {
  syn_row_kernel *kernel;
  syn_row_run first;
  ptrdiff_t table_step, period;
} rows_job;

static void run_rows(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const rows_job *job = context;
  syn_row_run run = job->first;
  (void)worker;
  for (ptrdiff_t row = begin; row < end; row++) {
    run.out = job->first.out + row * run.count;
    run.in = job->first.in + row * run.count;
    if (job->table_step) {
      run.scales = job->first.scales + row % job->period * job->table_step;
      run.shifts = job->first.shifts + row % job->period * job->table_step;
    }
    job->kernel(&run);
  }
}

void syn_for_rows(syn_row_kernel *kernel, syn_row_run first, ptrdiff_t rows, ptrdiff_t table_step,
                  ptrdiff_t period) {
  const rows_job job = {kernel, first, table_step, period};
  syn_parallel_for(rows, (syn_work)rows * ((syn_work)first.count + 32) / 3, run_rows, &job);
}
