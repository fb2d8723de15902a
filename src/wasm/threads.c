// The pool's host in the npm package: Web Workers or Node's, on a shared memory.
#include "wasm/threads.h"

#include "base/memory.h"
#include "parallel/pool.h"
#include "wasm/abi.h"
#include <synor/threads.h>

// A worker can be ended without a word, so one that lags by seconds, and by many times the whole
// job, is taken for dead. Spins are counted and not time, which also passes while a laptop sleeps.
#define PATIENCE(work) (((int64_t)1 << 32) + 32 * (work))

// Throws, and JavaScript then runs the op again in another memory.
__attribute__((import_module("env"), import_name("abandon"))) void syn_threads_abandon(void);

static bool held;
static atomic_bool has_death;
// How many side modules each thread has linked. A worker that lacks one could not run its tasks.
static atomic_int linked[SYN_MAX_THREADS];

void *syn_threads_new_stack(void) {
  syn_storage *storage;
  void *bytes;
  if (syn_storage_new(SYN_STACK_BYTES, &storage, &bytes) != SYN_OK) return NULL;
  return (char *)bytes + SYN_STACK_BYTES;
}

void syn_threads_resize(int32_t count) { syn_pool_resize(count); }

void syn_threads_hold(bool is_held) { held = is_held; }
void syn_threads_report_death(void) { has_death = true; }

void syn_threads_work(int32_t worker, int32_t sides) {
  linked[worker] = sides;
  syn_pool_work(worker);
}

void syn_threads_report_linked(int32_t thread, int32_t sides) {
  linked[thread] = sides;
  syn_pool_wake_all();
}

bool syn_host_calls_away(int worker) { return linked[worker] < linked[0]; }

void syn_host_sleep(atomic_uint *bell, unsigned seen) {
  __builtin_wasm_memory_atomic_wait32((int *)bell, (int)seen, -1);
}

void syn_host_wake(atomic_uint *bell, int sleepers) {
  __builtin_wasm_memory_atomic_notify((int *)bell, (unsigned)sleepers);
}

void syn_host_lag(int64_t spins, syn_work work) {
  if (!has_death && spins < PATIENCE(work)) return;
  syn_pool_resize(1);
  syn_wasm_never_frees = true;
  syn_threads_abandon();
}

bool syn_host_may_share(void) {
  for (int worker = syn_worker_count() - 1; worker; worker--)
    if (syn_host_calls_away(worker)) return false;
  return !held;
}
