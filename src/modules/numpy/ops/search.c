#include <synor/search.h>

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "modules/numpy/compute/search.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/result.h"
#include <synor/order.h>

// A dtype of 4 or 8 bytes that rounds neither, as far as there is one.
static syn_status common_dtype(syn_dtype a, syn_dtype b, syn_dtype *common) {
  if (syn_is_complex(a) || syn_is_complex(b))
    return SYN_FAIL(DTYPE, "%t has no order; search its real parts or its magnitudes",
                    syn_is_complex(a) ? a : b);
  if (syn_is_float(a) || syn_is_float(b)) {
    *common = syn_max(syn_digits(a), syn_digits(b)) > syn_digits(SYN_FP32) ? SYN_FP64 : SYN_FP32;
    return SYN_OK;
  }
  SYN_TRY(syn_promote(a, b, common));
  if (syn_width(*common) < 4) *common = SYN_INT32;
  return SYN_OK;
}

static syn_status open_sorter(const syn_tensor *sorted, const syn_tensor *sorter,
                              syn_tensor *order) {
  const int32_t count = sorted->shape[0];
  if (!syn_has_shape(sorter, &count, 1))
    return SYN_FAIL(SHAPE, "sorter has shape %T, but must have the list's, %T", sorter, sorted);
  if (!count) return SYN_OK;
  if (!syn_is_signed(sorter->dtype) && !syn_is_unsigned(sorter->dtype))
    return SYN_FAIL(DTYPE, "sorter must hold integers, as argsort gives, not %t", sorter->dtype);
  int64_t range[2];
  SYN_TRY(syn_integer_range(sorter, range));
  if (range[0] < 0 || range[1] >= count)
    return SYN_FAIL(INDEX, "sorter holds %l, but its indices must be from 0 to %d",
                    range[range[0] >= 0], count - 1);
  return syn_dense_as(sorter, SYN_INT32, order);
}

// Ranks `values` if `dtype` is int32, and finds them if it is bool.
static syn_status search(const syn_tensor *list, const syn_tensor *values, const int32_t *sorter,
                         bool is_right, syn_dtype dtype, syn_tensor *out) {
  syn_dtype common;
  syn_tensor dense, answers;
  SYN_TRY(common_dtype(list->dtype, values->dtype, &common));
  SYN_TRY(syn_dense_as(values, values->dtype, &dense));
  syn_status status = syn_new_tensor(values->shape, values->rank, dtype, &answers);
  if (status == SYN_OK && list->shape[0] && syn_size(values)) {
    const syn_search job = {list, &dense, common, answers.base};
    status = dtype == SYN_BOOL ? syn_find_values(&job) : syn_rank_values(&job, sorter, is_right);
  } else if (status == SYN_OK) {
    memset(answers.base, 0, (size_t)(syn_size(values) * syn_width(dtype)));
  }
  syn_release(&dense);
  if (status == SYN_OK) return syn_deliver_built(&answers, out);
  syn_release(&answers);
  return status;
}

syn_status syn_searchsorted(const syn_tensor *sorted, const syn_tensor *values, bool is_right,
                            const syn_tensor *sorter, syn_tensor *out) {
  SYN_BEGIN("searchsorted", TENSOR(sorted), TENSOR(values), OPTIONAL_TENSOR(sorter), OUT(out));
  if (sorted->rank != 1)
    return SYN_FAIL(SHAPE, "the sorted list must be 1-d, not of shape %T", sorted);
  syn_tensor order = {0};
  if (sorter) SYN_TRY(open_sorter(sorted, sorter, &order));
  const syn_status status =
      search(sorted, values, order.base ? syn_data(&order) : NULL, is_right, SYN_INT32, out);
  syn_release(&order);
  return status;
}

syn_status syn_isin(const syn_tensor *values, const syn_tensor *set, syn_tensor *out) {
  SYN_BEGIN("isin", TENSOR(values), TENSOR(set), OUT(out));
  syn_tensor flat, sorted = {0};
  SYN_TRY(common_dtype(values->dtype, set->dtype, &(syn_dtype){0}));
  SYN_TRY(syn_dense_as(set, set->dtype, &flat));
  flat.shape[0] = syn_size(set);
  flat.rank = flat.strides[0] = 1;
  syn_status status = syn_sort(&flat, 0, &sorted);
  syn_release(&flat);
  syn_begin("isin");
  if (status == SYN_OK) status = search(&sorted, values, NULL, true, SYN_BOOL, out);
  syn_release(&sorted);
  return status;
}

syn_status syn_factorize(const syn_tensor *a, int32_t most, syn_tensor *labels,
                         syn_tensor *firsts) {
  SYN_BEGIN("factorize", TENSOR(a), RESULT(labels), RESULT(firsts));
  if (a->rank != 1) return SYN_FAIL(SHAPE, "needs a 1-d tensor, not shape %T; flatten it first", a);
  if (most < 1 || most > UINT16_MAX)
    return SYN_FAIL(ARGUMENT, "most must be from 1 to %d, not %d", UINT16_MAX, most);
  syn_dtype common;
  syn_tensor dense, own = {0}, found = {0};
  SYN_TRY(common_dtype(a->dtype, a->dtype, &common));
  SYN_TRY(syn_dense_as(a, a->dtype, &dense));
  syn_status status = syn_new_tensor(a->shape, 1, SYN_INT32, &own);
  if (status == SYN_OK) status = syn_new_tensor(&most, 1, SYN_INT32, &found);
  if (status == SYN_OK)
    status = syn_label_values(&(syn_search){&dense, &dense, common, own.base}, &found);
  if (status == SYN_OK) {
    // Neither result keeps room that it does not use.
    if (!found.shape[0]) syn_release(&own);
    if (!own.base) status = syn_copy_as(&found, SYN_INT32, &own);
  }
  if (status == SYN_OK) status = syn_copy_as(&found, SYN_INT32, firsts);
  if (status == SYN_OK) *labels = syn_retain(&own);
  syn_release(&dense);
  syn_release(&own);
  syn_release(&found);
  return status;
}
