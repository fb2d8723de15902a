#include <synor/index.h>

#include "compute/copy.h"
#include "compute/index.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/result.h"

// About what setting up one strided copy costs, in elements copied.
enum { COPY_COST = 128 };

syn_status syn_resolve_indices(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                               syn_tensor *out) {
  SYN_BEGIN("resolve_indices", LAYOUT(a), TENSOR(indices), OUT(out));
  syn_tensor resolved;
  SYN_TRY(syn_open_indices(a, indices, &axis, &resolved));
  return syn_deliver_built(&resolved, out);
}

syn_status syn_resolve_places(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                              syn_tensor *out) {
  SYN_BEGIN("resolve_places", LAYOUT(a), TENSOR(indices), OUT(out));
  syn_tensor places;
  SYN_TRY(syn_open_places(a, indices, axis, &places));
  return syn_deliver_built(&places, out);
}

// `taken` has the shape of `a`, but for `axis`, and is not empty.
static syn_status take_slices(const syn_tensor *a, const int32_t *list, int32_t axis,
                              const syn_tensor *taken) {
  const int32_t count = taken->shape[axis];
  if (!syn_is_contiguous(a) && count < syn_size(a) / COPY_COST) {
    for (int32_t i = 0; i < count; i++) {
      const syn_tensor from = syn_narrowed(a, axis, list[i], 1),
                       to = syn_narrowed(taken, axis, i, 1);
      syn_copy_into(&to, &from);
    }
    return SYN_OK;
  }
  syn_tensor dense;
  SYN_TRY(syn_dense_as(a, a->dtype, &dense));
  const ptrdiff_t bytes = taken->strides[axis] * syn_width(a->dtype);
  syn_index_run run = {syn_data(&dense), taken->base, list, count, bytes};
  for (ptrdiff_t left = syn_size(taken) / count / taken->strides[axis]; left; left--) {
    syn_run_indexed(syn_pick_items, run);
    run.spread += a->shape[axis] * bytes;
    run.packed += count * bytes;
  }
  syn_release(&dense);
  return SYN_OK;
}

static syn_status take(const syn_tensor *a, const syn_tensor *list, int32_t axis, syn_tensor *out) {
  SYN_TRY(syn_check_rank(a->rank - 1 + list->rank));
  syn_shape shape = {0}, flat = syn_shape_of(a);
  for (int i = 0; i < a->rank; i++) {
    if (i != axis) shape.sizes[shape.rank++] = a->shape[i];
    for (int j = 0; i == axis && j < list->rank; j++) shape.sizes[shape.rank++] = list->shape[j];
  }
  SYN_TRY(syn_checked_size(shape.sizes, shape.rank, &(int32_t){0}));
  flat.sizes[axis] = syn_size(list);
  syn_tensor taken;
  SYN_TRY(syn_new_tensor(flat.sizes, flat.rank, a->dtype, &taken));
  const syn_status status =
      syn_size(&taken) ? take_slices(a, syn_data(list), axis, &taken) : SYN_OK;
  if (status == SYN_OK) return syn_deliver(&taken, &shape, a->dtype, out);
  syn_release(&taken);
  return status;
}

syn_status syn_take(const syn_tensor *a, const syn_tensor *indices, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("take", TENSOR(a), TENSOR(indices), OUT(out));
  syn_tensor list;
  SYN_TRY(syn_read_indices(a, indices, &axis, &list));
  const syn_status status = take(a, &list, axis, out);
  syn_release(&list);
  return status;
}

syn_status syn_gather(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                      syn_tensor *out) {
  SYN_BEGIN("gather", TENSOR(a), TENSOR(indices), OUT(out));
  syn_tensor places;
  SYN_TRY(syn_open_places(a, indices, axis, &places));
  return syn_deliver_picked(a, &places, out);
}
