#include "ops/indices.h"

#include "base/error.h"
#include "base/memory.h"
#include "compute/copy.h"
#include "compute/index.h"
#include "compute/reduce.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "ops/result.h"

syn_status syn_integer_range(const syn_tensor *a, int64_t range[2]) {
  const syn_dtype lanes = syn_lane_dtype(a->dtype);
  for (int i = 0; i < 2; i++) {
    SYN_TRY(
        syn_reduce_all((i ? syn_max_reducers : syn_min_reducers)[lanes], a, SYN_INT64, range + i));
    if (a->dtype == SYN_UINT64 && range[i] < 0) range[i] = INT64_MAX;
  }
  return SYN_OK;
}

static syn_status check_range(const syn_tensor *indices, int32_t axis, int32_t size) {
  int64_t range[2];
  SYN_TRY(syn_integer_range(indices, range));
  if (range[0] >= -size && range[1] < size) return SYN_OK;
  const int64_t index = range[range[1] >= size];
  return SYN_FAIL(INDEX, "index %l%s is out of range for axis %d with size %d", index,
                  index == INT64_MAX ? " or more" : "", axis, size);
}

syn_status syn_open_indices(const syn_tensor *a, const syn_tensor *indices, int32_t *axis,
                            syn_tensor *resolved) {
  resolved->storage = NULL;
  SYN_TRY(syn_resolve_axis(axis, a->rank));
  const int32_t count = syn_size(indices), size = a->shape[*axis];
  if (count && indices->dtype == SYN_BOOL)
    return SYN_FAIL(DTYPE, "indices must be integers, not bool; to pick rows by a mask, use "
                           "take(mask.nonzero().flatten()), or maskedSelect for single elements");
  if (count && syn_is_inexact(indices->dtype))
    return SYN_FAIL(DTYPE, "indices must be integers, not %t; convert with to('int32')",
                    indices->dtype);
  // These could wrap into range on their way to int32.
  if (count && syn_highest(indices->dtype) > INT32_MAX) SYN_TRY(check_range(indices, *axis, size));
  SYN_TRY(syn_new_layout(indices->shape, indices->rank, SYN_INT32, resolved));
  SYN_TRY(syn_new_scratch(4 * (uint64_t)count + SYN_VECTOR, &resolved->storage, &resolved->base));
  int32_t *list = resolved->base;
  memset(list + count, 0, SYN_VECTOR);
  syn_copy_into(resolved, indices);
  if (!count || syn_wrap_indices(list, count, size)) return SYN_OK;
  syn_release(resolved);
  return check_range(indices, *axis, size);
}

syn_status syn_read_indices(const syn_tensor *a, const syn_tensor *indices, int32_t *axis,
                            syn_tensor *resolved) {
  SYN_TRY(syn_resolve_axis(axis, a->rank));
  *resolved = syn_borrow(indices);
  if (indices->dtype == SYN_INT32 && syn_dense_size(indices) > 0) {
    uint32_t highest;
    syn_tensor bits = *resolved;
    bits.dtype = SYN_UINT32;
    SYN_TRY(syn_reduce_all(syn_max_reducers[SYN_UINT32], &bits, SYN_UINT32, &highest));
    if (highest < (uint32_t)a->shape[*axis]) return SYN_OK;
  }
  return syn_open_indices(a, indices, axis, resolved);
}

syn_status syn_open_places(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                           syn_tensor *places) {
  places->storage = NULL;
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  bool fits = indices->rank == a->rank;
  for (int i = 0; fits && i < a->rank; i++) fits = i == axis || indices->shape[i] <= a->shape[i];
  if (!fits)
    return SYN_FAIL(SHAPE,
                    "indices of shape %T need the rank of %T, and no larger size except on axis "
                    "%d; for whole slices use take or indexAdd",
                    indices, a, axis);
  SYN_TRY(syn_open_indices(a, indices, &axis, places));
  const syn_status status = syn_indices_to_places(places, a, axis);
  if (status != SYN_OK) syn_release(places);
  return status;
}

syn_status syn_deliver_picked(const syn_tensor *a, syn_tensor *places, syn_tensor *out) {
  syn_tensor picked;
  const syn_status status = syn_new_tensor(places->shape, places->rank, a->dtype, &picked);
  if (status == SYN_OK)
    syn_run_indexed(syn_pick_items, (syn_index_run){syn_data(a), picked.base, places->base,
                                                    syn_size(places), syn_width(a->dtype)});
  syn_release(places);
  return status == SYN_OK ? syn_deliver_built(&picked, out) : status;
}
