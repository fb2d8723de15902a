// Scans and sorts along one axis. A 0-d tensor counts as one element on axis 0 or -1.
#ifndef SYNOR_ORDER_H
#define SYNOR_ORDER_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Running totals, in the dtypes of SYN_SUM and SYN_PROD.
syn_status syn_cumsum(const syn_tensor *a, int32_t axis, syn_tensor *out);
syn_status syn_cumprod(const syn_tensor *a, int32_t axis, syn_tensor *out);

// Running extremes. A NaN stays to the end.
syn_status syn_cummin(const syn_tensor *a, int32_t axis, syn_tensor *out);
syn_status syn_cummax(const syn_tensor *a, int32_t axis, syn_tensor *out);

// Ascending and stable: NaNs come last, -0 equals +0, and every element keeps its bits.
syn_status syn_sort(const syn_tensor *a, int32_t axis, syn_tensor *out);

// The int32 indices that syn_sort would take the elements from.
syn_status syn_argsort(const syn_tensor *a, int32_t axis, syn_tensor *out);

// The same two, downwards: NaNs come first, and equal elements still keep their order.
syn_status syn_sort_descending(const syn_tensor *a, int32_t axis, syn_tensor *out);
syn_status syn_argsort_descending(const syn_tensor *a, int32_t axis, syn_tensor *out);

// The `k` largest elements, largest first. NaN counts as largest, and ties go to the lower index.
syn_status syn_topk(const syn_tensor *a, int32_t k, int32_t axis, syn_tensor *values,
                    syn_tensor *indices);

// As syn_topk, for the `k` smallest elements, smallest first.
syn_status syn_bottomk(const syn_tensor *a, int32_t k, int32_t axis, syn_tensor *values,
                       syn_tensor *indices);

SYN_END_DECLS

#endif
