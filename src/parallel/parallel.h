// The one way in which work is shared out. Builds without SYN_THREADS run it all in place.
// A side module is built with it, so that one binary serves an engine of either kind.
#pragma once

#include "base/util.h"

// Runs tasks [begin, end). `worker` is below syn_worker_count(), and picks private scratch space.
// A task neither allocates nor fails.
typedef void syn_task_fn(const void *job, ptrdiff_t begin, ptrdiff_t end, int worker);

// About how many nanoseconds a job takes on one core. It decides only who runs it.
typedef int64_t syn_work;

#define SYN_WORK_OF_BYTES(bytes) ((syn_work)(bytes) / 48)

#ifdef SYN_THREADS

int syn_worker_count(void);

// How many threads a job of this size is worth cutting up for.
int syn_workers_for(syn_work work);

// Runs `count` independent tasks, and returns when all are done.
void syn_parallel_for(ptrdiff_t count, syn_work work, syn_task_fn *run, const void *job);

#else

#define syn_worker_count() 1
#define syn_workers_for(work) ((void)(work), 1)
#define syn_parallel_for(count, work, run, job) ((void)(work), (run)(job, 0, count, 0))

#endif
