// Between the pool, which shares out tasks, and the host that gives it threads.
#pragma once

#include "parallel/parallel.h"
#include <stdatomic.h>

// Sets the number of threads. Lowering it to 1 sends all workers out of syn_pool_work.
void syn_pool_resize(int threads);

// A worker's life, with `worker` from 1 up. It also returns while the host calls it away.
void syn_pool_work(int worker);

// Wakes every worker, so that it sees whether it is called away.
void syn_pool_wake_all(void);

// How many of the `left` unclaimed tasks a thread takes at once.
static inline ptrdiff_t syn_pool_share(ptrdiff_t left, int threads) {
  return syn_ceil_div(left, 2 * (ptrdiff_t)threads);
}

// The host supplies the rest.

// May return early. Only workers call it.
void syn_host_sleep(atomic_uint *bell, unsigned seen);
void syn_host_wake(atomic_uint *bell, int sleepers);

// The caller has spun this many times, waiting for workers to finish their tasks of a job.
void syn_host_lag(int64_t spins, syn_work work);

// Whether the running op may use workers.
bool syn_host_may_share(void);

// Whether the worker is wanted outside the pool.
bool syn_host_calls_away(int worker);
