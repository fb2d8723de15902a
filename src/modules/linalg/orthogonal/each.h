// Runs a decomposition on each matrix of a batch. Small ones are shared among threads, and nothing
// is allocated for each.
#pragma once

#include "modules/linalg/base/linalg.h"

// Working space, which is handed out in order. With no `bytes`, it only counts.
typedef struct syn_arena {
  char *bytes;
  uint64_t used;
} syn_arena;

void *syn_arena_take(syn_arena *arena, uint64_t bytes);
// Column-major.
syn_matrix syn_arena_matrix(syn_arena *arena, ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype);

typedef struct syn_task {
  const syn_batch *batch;
  const void *options;
  ptrdiff_t index;
  syn_matrix input; // finite, and of the batch's dtype
  syn_arena arena;
} syn_task;

// Takes its space, and stops there if the arena only counts. It returns SYN_ERROR_LINALG, with no
// message, if it does not converge.
typedef syn_status syn_decomposition(syn_task *task);

// Takes `count` matrices from the task's on, at most one for each lane of a vector, and needs no
// arena. It returns a bit for each that it leaves to the syn_decomposition.
typedef unsigned syn_lane_decomposition(const syn_task *first, ptrdiff_t count);

// `in_lanes` may be NULL.
syn_status syn_decompose_each(const syn_batch *batch, syn_decomposition *decompose,
                              syn_lane_decomposition *in_lanes, const void *options);

// As syn_matrix_copy within one dtype, with less to set up for a small matrix.
void syn_move_matrix(syn_matrix target, syn_matrix source);

// Copies `source` and divides it by the power of two that it returns, as syn_batch_load does.
double syn_load_scaled(syn_matrix target, syn_matrix source);
