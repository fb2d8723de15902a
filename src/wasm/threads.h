// What only the engine with shared memory exports.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The top of a new stack for a worker, or NULL. It lasts as long as the memory.
void *syn_threads_new_stack(void);

// With 1, the workers leave syn_threads_work.
void syn_threads_resize(int32_t count);

// For a worker that has linked `sides` side modules. Returns once the calling thread has more.
void syn_threads_work(int32_t worker, int32_t sides);

// Thread 0 is the calling one. Ops stay on it until every worker has linked as many side modules.
void syn_threads_report_linked(int32_t thread, int32_t sides);

// While held, ops stay on the calling thread.
void syn_threads_hold(bool is_held);

// A worker's last call after it has failed, which spares the caller a long wait.
void syn_threads_report_death(void);
