// A group's closing reduction. The engine's own reduction runs, and asks for its elements a leaf at
// a time, so the order of the sums and the careful paths are those of the plain op.
#include "base/dtype.h"
#include "base/error.h"
#include "compute/reduce_axis.h"
#include "compute/temporary.h"
#include "modules/compile/group.h"
#include "ops/reduce.h"
#include "parallel/parallel.h"

typedef struct group_maker {
  syn_maker maker;
  const syn_group *group;
  const uintptr_t *origins;
  char *leaves; // one for each thread
  ptrdiff_t leaf_bytes;
} group_maker;

// Computes `count` elements from `begin`, so that the first lands at `target`.
static void fill(const group_maker *m, ptrdiff_t begin, ptrdiff_t count, const char *target) {
  const syn_group *group = m->group;
  const int32_t last = group->operands - 1;
  uintptr_t origins[SYN_GROUP_OPERANDS];
  syn_copy_bytes(origins, m->origins, last * (ptrdiff_t)sizeof *origins);
  origins[last] = (uintptr_t)target;
  for (ptrdiff_t axis = group->rank - 1, index = begin; axis >= 0; index /= group->shape[axis--])
    origins[last] -=
        (uintptr_t)(index % group->shape[axis]) * (uintptr_t)syn_places_of(group)[last].steps[axis];
  syn_run_range(group, origins, begin, begin + count);
}

static syn_window make(const syn_maker *maker, syn_window wanted, ptrdiff_t rows, ptrdiff_t cols,
                       int worker) {
  const group_maker *m = (const group_maker *)maker;
  const syn_closing *closing = &m->group->closing;
  const ptrdiff_t size = syn_width(closing->source.dtype);
  const ptrdiff_t first = (ptrdiff_t)((uintptr_t)wanted.data - (uintptr_t)maker) / size,
                  down = wanted.row_step / size, across = wanted.col_step / size;
  const ptrdiff_t span = (rows - 1) * down + (cols - 1) * across + 1;
  char *leaf = m->leaves + worker * m->leaf_bytes;
  if (closing->pitch) {
    // The columns before the window's own are made too, from its second row on.
    char *start = leaf + first % down * closing->pitch * size;
    fill(m, first, span, start);
    return (syn_window){start, size, closing->pitch * size};
  }
  if (span == rows * cols) {
    fill(m, first, span, leaf);
    return (syn_window){leaf, wanted.row_step, wanted.col_step};
  }
  const ptrdiff_t lines = down == 1 ? cols : rows, length = down == 1 ? rows : cols;
  for (ptrdiff_t line = 0; line < lines; line++)
    fill(m, first + line * (down == 1 ? across : down), length, leaf + line * length * size);
  const syn_window made = {leaf, length * size, size};
  return down == 1 ? syn_window_transposed(made) : made;
}

syn_status syn_run_closing(const syn_group *group, const uintptr_t *origins, char *const *buffers) {
  const syn_closing *closing = &group->closing;
  const syn_reduce_options options = {closing->axis_count ? closing->axes : NULL,
                                      closing->axis_count, closing->ddof, closing->keep_dims};
  syn_tensor source = closing->source, totals = closing->totals;
  totals.base = buffers[closing->buffer] + closing->offset;
  if (closing->is_stored) {
    source.base = (void *)origins[0]; // NOLINT(performance-no-int-to-ptr)
    return syn_reduce(closing->op, &source, &options, &totals);
  }
  const ptrdiff_t leaf =
      closing->pitch ? SYN_BLOCK * closing->pitch : syn_min(group->size, SYN_LARGEST_LEAF);
  group_maker m = {
      {make, group->cost}, group, origins, NULL, syn_round_up(leaf * syn_width(source.dtype), 64)};
  syn_storage *storage;
  SYN_TRY(
      syn_new_scratch((uint64_t)(m.leaf_bytes * syn_worker_count()), &storage, (void **)&m.leaves));
  source.base = &m;
  source.is_number = SYN_MADE;
  const syn_status status = syn_reduce_unchecked(closing->op, &source, &options, &totals);
  syn_storage_release(storage);
  return status;
}
