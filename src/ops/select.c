#include <synor/index.h>

#include "compute/copy.h"
#include "compute/index.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/result.h"

static syn_status nonzero_places(const syn_tensor *a, syn_tensor *places) {
  syn_tensor flags;
  SYN_TRY(syn_dense_as(a, SYN_BOOL, &flags));
  const syn_status status = syn_true_places(&flags, places);
  syn_release(&flags);
  return status;
}

syn_status syn_nonzero(const syn_tensor *a, syn_tensor *out) {
  SYN_BEGIN("nonzero", TENSOR(a), OUT(out));
  syn_tensor places, indices;
  SYN_TRY(nonzero_places(a, &places));
  const syn_shape shape = {2, {places.shape[0], a->rank}};
  if (a->rank == 1) return syn_deliver(&places, &shape, SYN_INT32, out);
  const syn_status status = syn_new_tensor(shape.sizes, 2, SYN_INT32, &indices);
  if (status == SYN_OK) syn_unravel_places(&places, a, &indices);
  syn_release(&places);
  return status == SYN_OK ? syn_deliver_built(&indices, out) : status;
}

syn_status syn_masked_select(const syn_tensor *a, const syn_tensor *mask, syn_tensor *out) {
  SYN_BEGIN("masked_select", TENSOR(a), TENSOR(mask), OUT(out));
  syn_shape shape = syn_shape_of(a);
  SYN_TRY(syn_broadcast_into(&shape, mask->shape, mask->rank));
  SYN_TRY(syn_checked_size(shape.sizes, shape.rank, &(int32_t){0}));
  syn_tensor values = *a, flags = *mask, dense, places;
  syn_broadcast_view(&values, &shape);
  syn_broadcast_view(&flags, &shape);
  SYN_TRY(syn_dense_as(&values, a->dtype, &dense));
  syn_status status = nonzero_places(&flags, &places);
  if (status == SYN_OK) status = syn_deliver_picked(&dense, &places, out);
  syn_release(&dense);
  return status;
}

syn_status syn_bincount(const syn_tensor *a, int32_t length, syn_tensor *out) {
  SYN_BEGIN("bincount", TENSOR(a), OUT(out));
  if (a->rank != 1) return SYN_FAIL(SHAPE, "needs a 1-d tensor, not shape %T; flatten it first", a);
  if (a->shape[0] && syn_is_inexact(a->dtype))
    return SYN_FAIL(DTYPE, "needs integers, not %t; convert with to('int32')", a->dtype);
  if (length < 0) return SYN_FAIL(ARGUMENT, "length must be 0 or more, not %d", length);
  int64_t range[2] = {0, -1};
  if (a->shape[0]) SYN_TRY(syn_integer_range(a, range));
  if (range[0] < 0) return SYN_FAIL(ARGUMENT, "values must be 0 or more, not %l", range[0]);
  if (range[1] >= SYN_MAX_SIZE / 4)
    return SYN_FAIL(SHAPE, "counts for the values up to %l are past the limit of 2 GiB", range[1]);
  if (range[1] >= length) length = (int32_t)range[1] + 1;
  syn_tensor values, counts;
  SYN_TRY(syn_dense_as(a, SYN_INT32, &values));
  const syn_status status = syn_new_tensor(&length, 1, SYN_INT32, &counts);
  if (status == SYN_OK) {
    memset(counts.base, 0, 4 * (size_t)length);
    syn_run_indexed(syn_count_items,
                    (syn_index_run){counts.base, NULL, syn_data(&values), a->shape[0]});
  }
  syn_release(&values);
  return status == SYN_OK ? syn_deliver_built(&counts, out) : status;
}
