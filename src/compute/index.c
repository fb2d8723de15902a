#include "compute/index.h"

#include "base/error.h"
#include "compute/copy.h"
#include "compute/map.h"
#include "compute/ramp.h"
#include "compute/reduce.h"
#include "compute/temporary.h"
#include "kernels/arithmetic.h"
#include "kernels/division.h"
#include "layout/strides.h"
#include "parallel/parallel.h"

enum { PIECE = 8192 };

static void run_in_pieces(syn_index_kernel *kernel, syn_index_run run) {
  for (ptrdiff_t left = run.count; left; left -= run.count) {
    run.count = syn_min(left, PIECE);
    kernel(&run);
    run.places += run.count;
    if (run.packed) run.packed += run.count * run.bytes;
  }
}

typedef struct indexed_job {
  syn_index_kernel *kernel;
  syn_index_run run;
  ptrdiff_t group;
} indexed_job;

static void run_groups(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const indexed_job *job = context;
  syn_index_run run = job->run;
  (void)worker;
  run.places += begin * job->group;
  run.packed += begin * job->group * run.bytes;
  run.count = (end - begin) * job->group;
  run_in_pieces(job->kernel, run);
}

void syn_run_in_groups(syn_index_kernel *kernel, syn_index_run run, ptrdiff_t group) {
  const indexed_job job = {kernel, run, group};
  if (syn_worker_count() > 1 && run.count > group)
    syn_parallel_for(run.count / group,
                     SYN_WORK_OF_BYTES((int64_t)run.count * (2 * (int64_t)run.bytes + 24)),
                     run_groups, &job);
  else
    run_in_pieces(kernel, run);
}

// The other kernels may write to one place twice.
void syn_run_indexed(syn_index_kernel *kernel, syn_index_run run) {
  syn_run_in_groups(kernel, run, kernel == syn_pick_items ? 1 : run.count);
}

static void combine(syn_map_kernel *const *kernels, const syn_tensor *out, const syn_tensor *a,
                    const syn_tensor *b) {
  syn_map_apart(
      &(syn_map_call){kernels[SYN_INT32], 3, {out, a, b}, {SYN_INT32, SYN_INT32, SYN_INT32}});
}

static void combine_with(syn_map_kernel *const *kernels, const syn_tensor *out, const syn_tensor *a,
                         int32_t value) {
  combine(kernels, out, a, &(syn_tensor){.base = &value, .dtype = SYN_INT32});
}

syn_status syn_indices_to_places(const syn_tensor *indices, const syn_tensor *a, int32_t axis) {
  if (!syn_size(indices)) return SYN_OK;
  if (a->strides[axis] != 1) combine_with(syn_mul_kernels, indices, indices, a->strides[axis]);
  for (int i = 0; i < a->rank; i++) {
    if (i == axis || indices->shape[i] == 1) continue;
    syn_tensor steps;
    SYN_TRY(syn_new_tensor(&indices->shape[i], 1, SYN_INT32, &steps));
    syn_fill_ramp(&steps, &(syn_ramp){.is_whole = true, .stride = (uint64_t)a->strides[i]});
    while (steps.rank < a->rank - i) syn_append_axis(&steps, 1, 0);
    combine(syn_add_kernels, indices, indices, &steps);
    syn_release(&steps);
  }
  return SYN_OK;
}

syn_status syn_true_places(const syn_tensor *flags, syn_tensor *places) {
  const ptrdiff_t size = syn_size(flags);
  int32_t count = 0;
  if (size) SYN_TRY(syn_reduce_all(syn_sum_reducers[SYN_UINT8], flags, SYN_INT32, &count));
  SYN_TRY(syn_new_tensor(&(int32_t){count + (count < SYN_MAX_SIZE)}, 1, SYN_INT32, places));
  places->shape[0] = count;
  int32_t *next = places->base;
  for (ptrdiff_t first = 0, part; first < size; first += part) {
    part = syn_min(PIECE, size - first);
    next += syn_list_true(next, (const uint8_t *)syn_data(flags) + first, part, (int32_t)first);
  }
  return SYN_OK;
}

void syn_unravel_places(const syn_tensor *places, const syn_tensor *a, const syn_tensor *indices) {
  for (int axis = a->rank - 1; axis >= 0; axis--) {
    syn_tensor column = syn_narrowed(indices, 1, axis, 1);
    column.rank = 1;
    if (!axis) {
      syn_copy_into(&column, places);
      return;
    }
    combine_with(syn_mod_kernels, &column, places, a->shape[axis]);
    combine_with(syn_floor_div_kernels, places, places, a->shape[axis]);
  }
}
