// The pool's host in the C library: POSIX threads.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#define _DARWIN_C_SOURCE        // NOLINT(bugprone-reserved-identifier)
#include <synor/threads.h>

#include "base/error.h"
#include "parallel/pool.h"

int32_t syn_thread_count(void) { return syn_worker_count(); }

#ifdef SYN_THREADS
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

enum { STACK_BYTES = 2 << 20 };

static pthread_t workers[SYN_MAX_THREADS];
static int started;
static atomic_int last_worker;
static pthread_mutex_t bell_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t bell_rung = PTHREAD_COND_INITIALIZER;

void syn_host_sleep(atomic_uint *bell, unsigned seen) {
  pthread_mutex_lock(&bell_lock);
  if (*bell == seen) pthread_cond_wait(&bell_rung, &bell_lock);
  pthread_mutex_unlock(&bell_lock);
}

void syn_host_wake(atomic_uint *bell, int sleepers) {
  (void)bell;
  pthread_mutex_lock(&bell_lock);
  for (int i = 0; i < sleepers && i < started; i++) pthread_cond_signal(&bell_rung);
  pthread_mutex_unlock(&bell_lock);
}

void syn_host_lag(int64_t spins, syn_work work) {
  (void)spins, (void)work;
  sched_yield();
}

bool syn_host_may_share(void) { return true; }

bool syn_host_calls_away(int worker) {
  (void)worker;
  return false;
}

static void *work(void *unused) {
  (void)unused;
  syn_pool_work(++last_worker);
  return NULL;
}

static void stop_workers(void) {
  syn_pool_resize(1);
  while (started) pthread_join(workers[--started], NULL);
}

static syn_status start_workers(int32_t threads) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes)) return SYN_FAIL(MEMORY, "out of memory for a thread");
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  // Workers inherit this mask, which leaves the program's signals to its own threads.
  sigset_t all, own;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &own);
  last_worker = 0;
  syn_pool_resize(threads);
  while (started < threads - 1 && !pthread_create(&workers[started], &attributes, work, NULL))
    started++;
  pthread_sigmask(SIG_SETMASK, &own, NULL);
  pthread_attr_destroy(&attributes);
  if (started == threads - 1) return SYN_OK;
  const int granted = started + 1;
  stop_workers();
  return SYN_FAIL(MEMORY, "the system gave only %d of %d threads; ask for fewer", granted, threads);
}

static syn_status use_threads(int32_t count) {
  stop_workers();
  if (count) return start_workers(count);
  return start_workers(
      (int32_t)syn_min(syn_max(sysconf(_SC_NPROCESSORS_ONLN), 1), SYN_MAX_THREADS));
}

#else

static syn_status use_threads(int32_t count) {
  return count > 1 ? SYN_FAIL(ARGUMENT, "this build has one thread, not %d; pass 0 or 1", count)
                   : SYN_OK;
}

#endif

syn_status syn_use_threads(int32_t count) {
  syn_begin("use_threads");
  if (count >= 0 && count <= SYN_MAX_THREADS) return use_threads(count);
  return SYN_FAIL(ARGUMENT, "count must be from 0 to %d, not %d", SYN_MAX_THREADS, count);
}
