#include <synor/order.h>

#include "compute/copy.h"
#include "compute/scan.h"
#include "compute/sort.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/result.h"

// Borrows `a` with at least one axis, and resolves `axis` on it.
static syn_status open_lines(const syn_tensor *a, int32_t *axis, syn_tensor *lines) {
  *lines = syn_borrow(a);
  if (!a->rank && (*axis == 0 || *axis == -1)) syn_append_axis(lines, 1, 1);
  return syn_resolve_axis(axis, lines->rank);
}

static syn_dtype scan_dtype(syn_scan_op op, syn_dtype dtype) {
  if (op == SYN_CUMMIN || op == SYN_CUMMAX || syn_is_inexact(dtype)) return dtype;
  if (dtype == SYN_BOOL && op == SYN_CUMSUM) return SYN_INT32;
  return syn_is_unsigned(dtype) ? SYN_UINT64 : SYN_INT64;
}

static syn_status scan(const char *name, syn_scan_op op, const syn_tensor *a, int32_t axis,
                       syn_tensor *out) {
  syn_tensor lines, source, result;
  SYN_BEGIN(name, TENSOR(a), OUT(out));
  if (op == SYN_CUMMIN || op == SYN_CUMMAX) SYN_TRY(syn_check_real(a->dtype));
  SYN_TRY(open_lines(a, &axis, &lines));
  const syn_shape shape = syn_shape_of(a);
  const syn_dtype dtype = scan_dtype(op, a->dtype);
  SYN_TRY(syn_check_out(out, &shape, dtype));
  SYN_TRY(syn_dense_as(&lines, a->dtype, &source));
  const syn_status status = syn_new_tensor(lines.shape, lines.rank, dtype, &result);
  if (status == SYN_OK && lines.shape[axis] == 1)
    syn_copy_into(&result, &source);
  else if (status == SYN_OK && syn_size(a))
    syn_scan_axis(op, &result, &source, axis);
  syn_release(&source);
  SYN_TRY(status);
  return syn_deliver(&result, &shape, dtype, out);
}

syn_status syn_cumsum(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  return scan("cumsum", SYN_CUMSUM, a, axis, out);
}

syn_status syn_cumprod(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  return scan("cumprod", SYN_CUMPROD, a, axis, out);
}

syn_status syn_cummin(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  return scan("cummin", SYN_CUMMIN, a, axis, out);
}

syn_status syn_cummax(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  return scan("cummax", SYN_CUMMAX, a, axis, out);
}

// Makes `result` with `axis` and the last axis swapped, so that its lines are contiguous.
static syn_status new_lines(const syn_tensor *lines, int32_t kept, syn_dtype dtype,
                            syn_tensor *result) {
  syn_shape shape = syn_shape_of(lines);
  shape.sizes[shape.rank - 1] = kept;
  return syn_new_tensor(shape.sizes, shape.rank, dtype, result);
}

static syn_status swap_back(syn_tensor *result, int32_t axis) {
  syn_swap_axes(result, axis, result->rank - 1);
  if (syn_is_contiguous(result)) return SYN_OK;
  syn_tensor swapped = *result;
  *result = (syn_tensor){0};
  const syn_status status = syn_copy_as(&swapped, swapped.dtype, result);
  syn_release(&swapped);
  return status;
}

static void reverse_lines(syn_tensor *lines) {
  const int32_t last = lines->rank - 1;
  lines->offset += (lines->shape[last] - 1) * lines->strides[last];
  lines->strides[last] = -lines->strides[last];
}

typedef enum direction { UP, DOWN } direction;

// Sorts, and keeps the first `*k` if that is given. Either of `values` and `indices` may be NULL.
static syn_status sort(const syn_tensor *a, direction way, const int32_t *k, int32_t axis,
                       syn_tensor *values, syn_tensor *indices) {
  syn_tensor lines, source, results[2] = {0}, *const outs[] = {values, indices};
  const syn_dtype dtypes[] = {a->dtype, SYN_INT32};
  if (syn_is_complex(a->dtype))
    return SYN_FAIL(DTYPE, "%t has no order; use abs(), or the real part", a->dtype);
  SYN_TRY(open_lines(a, &axis, &lines));
  const int32_t length = lines.shape[axis], kept = k ? *k : length;
  if (kept < 0 || kept > length)
    return SYN_FAIL(ARGUMENT, "k is %d, but must be from 0 to %d for axis %d of shape %T", kept,
                    length, axis, a);
  syn_shape shape = syn_shape_of(a);
  shape.sizes[axis] = kept;
  if (!a->rank && !kept) shape.rank = 1;
  for (int i = 0; i < 2; i++)
    if (outs[i]) SYN_TRY(syn_check_out(outs[i], &shape, dtypes[i]));
  syn_swap_axes(&lines, axis, lines.rank - 1);
  // Values alone sort fastest upwards, and reversing them before and after keeps ties in order.
  const bool is_mirrored = way == DOWN && !indices && syn_size(a);
  if (is_mirrored) reverse_lines(&lines);
  SYN_TRY(syn_dense_as(&lines, a->dtype, &source));
  syn_status status = SYN_OK;
  for (int i = 0; i < 2; i++)
    if (outs[i] && status == SYN_OK) status = new_lines(&lines, kept, dtypes[i], &results[i]);
  if (status == SYN_OK && kept && syn_size(a))
    status = syn_sort_lines(&(syn_sort_job){syn_data(&source), a->dtype, syn_size(a) / length,
                                            length, kept, way == DOWN && indices, results[0].base,
                                            results[1].base});
  syn_release(&source);
  if (is_mirrored && status == SYN_OK) reverse_lines(&results[0]);
  for (int i = 0; i < 2; i++)
    if (outs[i] && status == SYN_OK) status = swap_back(&results[i], axis);
  // Delivery allocates nothing here, so both results arrive or neither does.
  for (int i = 0; i < 2; i++) {
    if (outs[i] && status == SYN_OK)
      status = syn_deliver(&results[i], &shape, dtypes[i], outs[i]);
    else
      syn_release(&results[i]);
  }
  return status;
}

syn_status syn_sort(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("sort", TENSOR(a), OUT(out));
  return sort(a, UP, NULL, axis, out, NULL);
}

syn_status syn_argsort(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("argsort", TENSOR(a), OUT(out));
  return sort(a, UP, NULL, axis, NULL, out);
}

syn_status syn_sort_descending(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("sort_descending", TENSOR(a), OUT(out));
  return sort(a, DOWN, NULL, axis, out, NULL);
}

syn_status syn_argsort_descending(const syn_tensor *a, int32_t axis, syn_tensor *out) {
  SYN_BEGIN("argsort_descending", TENSOR(a), OUT(out));
  return sort(a, DOWN, NULL, axis, NULL, out);
}

syn_status syn_topk(const syn_tensor *a, int32_t k, int32_t axis, syn_tensor *values,
                    syn_tensor *indices) {
  SYN_BEGIN("topk", TENSOR(a), OUT(values), OUT(indices));
  return sort(a, DOWN, &k, axis, values, indices);
}

syn_status syn_bottomk(const syn_tensor *a, int32_t k, int32_t axis, syn_tensor *values,
                       syn_tensor *indices) {
  SYN_BEGIN("bottomk", TENSOR(a), OUT(values), OUT(indices));
  return sort(a, UP, &k, axis, values, indices);
}
