#include "parallel/pool.h"

enum {
  WORTH_SHARING = 8000, // for each worker that is already awake
  WORTH_WAKING = 40000,
  IDLE_SPINS = 1 << 19, // a few tenths of a millisecond, which bridges the gaps between ops
  LAG_SPINS = 1 << 12,
};

// Each group has a cache line, as threads spin on them.
static struct {
  // The unclaimed tasks, as begin << 32 | end. A claim depends on nothing else, so one that races
  // with the start of the next job is simply a claim on that job.
  _Alignas(64) _Atomic uint64_t unclaimed;
  atomic_int workers;
  syn_task_fn *run;
  const void *job;
  _Alignas(64) atomic_ptrdiff_t unfinished;
  _Alignas(64) atomic_uint bell;
  atomic_int awake;
  atomic_bool is_taken;
} pool;

int syn_worker_count(void) { return 1 + atomic_load_explicit(&pool.workers, memory_order_relaxed); }

int syn_workers_for(syn_work work) {
  const int threads = syn_worker_count();
  if (threads == 1 || work < WORTH_SHARING || !syn_host_may_share()) return 1;
  return work >= WORTH_WAKING || pool.awake ? threads : 1;
}

static void ring(int sleepers) {
  pool.bell++;
  syn_host_wake(&pool.bell, sleepers);
}

void syn_pool_wake_all(void) { ring(INT32_MAX); }

void syn_pool_resize(int threads) {
  pool.workers = threads - 1;
  syn_pool_wake_all();
}

static bool has_tasks(uint64_t range) { return range >> 32 != (uint32_t)range; }

// The caller takes from the front and workers from the back, so that each tends to meet the same
// memory, still in its cache, op after op.
static bool run_some(int worker) {
  uint64_t range = pool.unclaimed, taken;
  do {
    if (!has_tasks(range)) return false;
    const ptrdiff_t left = (ptrdiff_t)((uint32_t)range - (range >> 32));
    taken = (uint64_t)syn_pool_share(left, syn_worker_count());
  } while (!atomic_compare_exchange_weak(&pool.unclaimed, &range,
                                         worker ? range - taken : range + (taken << 32)));
  const ptrdiff_t begin = (ptrdiff_t)(worker ? (uint32_t)range - taken : range >> 32);
  pool.run(pool.job, begin, begin + (ptrdiff_t)taken, worker);
  pool.unfinished -= (ptrdiff_t)taken;
  return true;
}

void syn_pool_work(int worker) {
  for (;;) {
    pool.awake++;
    for (int spins = 0; spins < IDLE_SPINS && pool.workers; spins++)
      if (run_some(worker)) spins = 0;
    const unsigned seen = pool.bell;
    pool.awake--;
    if (!pool.workers || syn_host_calls_away(worker)) return;
    if (!has_tasks(pool.unclaimed)) syn_host_sleep(&pool.bell, seen);
  }
}

void syn_parallel_for(ptrdiff_t count, syn_work work, syn_task_fn *run, const void *job) {
  // The pool runs one job at a time; another caller does its own work.
  if (count < 2 || syn_workers_for(work) == 1 || atomic_exchange(&pool.is_taken, true)) {
    run(job, 0, count, 0);
    return;
  }
  pool.run = run;
  pool.job = job;
  pool.unfinished = count;
  pool.unclaimed = (uint64_t)count;
  const int helpers = (int)syn_min(count - 1, pool.workers);
  const syn_work worth = work / WORTH_WAKING;
  const int missing = (worth < helpers ? (int)worth : helpers) - pool.awake;
  if (missing > 0) ring(missing);
  while (run_some(0)) continue;
  for (int64_t spins = 1; pool.unfinished; spins++)
    if (spins % LAG_SPINS == 0) syn_host_lag(spins, work);
  pool.is_taken = false;
}
