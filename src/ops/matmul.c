#include <synor/matmul.h>

#include "base/dtype.h"
#include "compute/gemm.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/result.h"

static syn_status product_shape(const syn_tensor *a, const syn_tensor *b, syn_shape *shape) {
  if (a->rank == 0 || b->rank == 0)
    return SYN_FAIL(SHAPE, "cannot multiply %T by %T: both need an axis; use mul for a scalar", a,
                    b);
  const int32_t depth = a->shape[a->rank - 1], b_depth = b->shape[syn_max(b->rank - 2, 0)];
  if (depth != b_depth)
    return SYN_FAIL(SHAPE, "cannot multiply %T by %T: inner sizes %d and %d differ", a, b, depth,
                    b_depth);
  *shape = syn_shape_of(a);
  shape->rank = (int32_t)syn_max(a->rank - 2, 0);
  if (syn_broadcast_into(shape, b->shape, (int32_t)syn_max(b->rank - 2, 0)) != SYN_OK)
    return SYN_FAIL(SHAPE, "cannot multiply %T by %T: the batch axes do not broadcast", a, b);
  if (a->rank > 1) shape->sizes[shape->rank++] = a->shape[a->rank - 2];
  if (b->rank > 1) shape->sizes[shape->rank++] = b->shape[b->rank - 1];
  return SYN_OK;
}

static syn_status multiply(const syn_tensor *a, const syn_tensor *b, const syn_tensor *target) {
  syn_tensor left = *a, right = *b, product = *target;
  if (b->rank == 1) {
    syn_append_axis(&right, 1, 1);
    syn_append_axis(&product, 1, 1);
  }
  if (a->rank == 1) {
    syn_insert_axis(&left, 0, 1, 1);
    syn_insert_axis(&product, product.rank - 1, 1, 1);
  }
  const syn_dtype sums = target->dtype == SYN_BOOL ? SYN_INT32 : syn_lane_dtype(target->dtype);
  return syn_gemm(&(syn_product){&left, &right, &product, sums, .alpha = 1});
}

syn_status syn_matmul(const syn_tensor *a, const syn_tensor *b, syn_tensor *out) {
  SYN_BEGIN("matmul", TENSOR(a), TENSOR(b), OUT(out));
  syn_shape shape;
  syn_dtype dtype;
  SYN_TRY(product_shape(a, b, &shape));
  SYN_TRY(syn_promote(a->dtype, b->dtype, &dtype));
  if (!syn_is_inexact(dtype) && dtype != SYN_BOOL && syn_width(dtype) < 4) dtype = SYN_INT32;
  syn_tensor target;
  SYN_TRY(syn_open_result(out, &shape, dtype, &target));
  return syn_close_result(multiply(a, b, &target), &target, out);
}
