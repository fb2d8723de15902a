#include <synor/statistics.h>

#include "compute/copy.h"
#include "compute/scratch.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/numpy/compute/selection.h"
#include "modules/numpy/ops/statistic.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <synor/order.h>

typedef struct partition_call {
  syn_key_lines lines;
  syn_tensor places, unsorted, ranks;
  syn_tensor indices; // stays empty where the elements are wanted
} partition_call;

static void partition_batch(const void *context, ptrdiff_t task, char *scratch) {
  const partition_call *call = context;
  const syn_key_lines *lines = &call->lines;
  const ptrdiff_t size = lines->size, length = lines->length, first = task * lines->batch * length;
  const ptrdiff_t count = syn_min(lines->batch * length, lines->count * length - first);
  const int32_t *ranks = call->ranks.base, rank_count = call->ranks.shape[0];
  int32_t *indices = call->indices.base;
  char *keys = (char *)lines->keys.base + first * size;
  syn_recode_keys(keys, lines->elements + first * size, count, lines->keys.dtype, false);
  for (ptrdiff_t at = 0; at < count; at += length) {
    if (indices)
      syn_select_indices(indices + first + at, (int64_t *)scratch, keys + at * size, length, size,
                         ranks, rank_count);
    else
      syn_select_keys(keys + at * size, length, size, ranks, rank_count);
  }
  if (!indices) syn_recode_keys(keys, keys, count, lines->keys.dtype, true);
}

static syn_status sort_ranks(partition_call *call, const syn_tensor *kth, int32_t length) {
  const int32_t count = syn_size(kth);
  if (kth->rank > 1 || !(syn_is_signed(kth->dtype) || syn_is_unsigned(kth->dtype)))
    return SYN_FAIL(ARGUMENT, "kth must be an integer or a list of them, not %t %T", kth->dtype,
                    kth);
  SYN_TRY(syn_dense_as(kth, SYN_FP64, &call->places));
  SYN_TRY(syn_new_tensor(&count, 1, SYN_INT32, &call->unsorted));
  for (int i = 0; i < count; i++) {
    const double place = ((const double *)syn_data(&call->places))[i];
    if (length && (place < -length || place >= length))
      return SYN_FAIL(INDEX, "kth %l is out of range for an axis of size %d",
                      place < 0x1p63 ? (int64_t)place : INT64_MAX, length);
    ((int32_t *)call->unsorted.base)[i] =
        length ? (int32_t)(place < 0 ? place + length : place) : 0;
  }
  return syn_sort(&call->unsorted, 0, &call->ranks);
}

static syn_status partition_lines(partition_call *call, const syn_tensor *a, const syn_tensor *kth,
                                  int32_t axis, bool gives_indices, syn_tensor *out) {
  syn_key_lines *lines = &call->lines;
  const syn_shape shape = syn_shape_of(a);
  const syn_dtype dtype = gives_indices ? SYN_INT32 : a->dtype;
  SYN_TRY(syn_check_real_sample(a));
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  SYN_TRY(syn_check_out(out, &shape, dtype));
  SYN_TRY(sort_ranks(call, kth, a->shape[axis]));
  syn_tensor result, *made = gives_indices ? &call->indices : &lines->keys;
  if (!syn_size(a)) {
    SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, dtype, &result));
    return syn_deliver_built(&result, out);
  }
  SYN_TRY(syn_open_key_lines(a, 1U << axis, lines));
  if (gives_indices) SYN_TRY(syn_new_tensor(lines->keys.shape, a->rank, dtype, made));
  SYN_TRY(syn_run_tasks(syn_ceil_div(lines->count, lines->batch), (syn_work)syn_size(a) * 2,
                        gives_indices ? (int64_t)lines->length * 8 : 0, partition_batch, call));
  for (int32_t i = a->rank - 1; i > axis; i--) syn_swap_axes(made, i, i - 1);
  if (syn_is_contiguous(made))
    result = syn_retain(made);
  else
    SYN_TRY(syn_copy_as(made, dtype, &result));
  return syn_deliver(&result, &shape, dtype, out);
}

static syn_status partition(const syn_tensor *a, const syn_tensor *kth, int32_t axis,
                            bool gives_indices, syn_tensor *out) {
  SYN_BEGIN(gives_indices ? "argpartition" : "partition", TENSOR(a), TENSOR(kth), OUT(out));
  partition_call call = {0};
  const syn_status status = partition_lines(&call, a, kth, axis, gives_indices, out);
  syn_release(&call.lines.keys);
  syn_release(&call.places);
  syn_release(&call.unsorted);
  syn_release(&call.ranks);
  syn_release(&call.indices);
  return status;
}

syn_status syn_partition_at(const syn_tensor *a, const syn_tensor *kth, int32_t axis,
                            syn_tensor *out) {
  return partition(a, kth, axis, false, out);
}

syn_status syn_argpartition_at(const syn_tensor *a, const syn_tensor *kth, int32_t axis,
                               syn_tensor *out) {
  return partition(a, kth, axis, true, out);
}
