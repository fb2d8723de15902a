// What the side modules call in an engine without threads.
#define SYN_THREADS
#include "parallel/parallel.h"

int syn_worker_count(void) { return 1; }

int syn_workers_for(syn_work work) {
  (void)work;
  return 1;
}

void syn_parallel_for(ptrdiff_t count, syn_work work, syn_task_fn *run, const void *job) {
  (void)work;
  run(job, 0, count, 0);
}
