#include "ops/reduce.h"

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/decide.h"
#include "compute/product.h"
#include "compute/reduce.h"
#include "compute/reduce_axis.h"
#include "compute/statistics.h"
#include "compute/temporary.h"
#include "kernels/complex_products.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/complex_statistics.h"
#include "ops/number.h"
#include "ops/result.h"
#include <float.h>
#include <math.h>

typedef enum result_kind { SAME, TOTAL, FLOAT, TRUTH, INDEX } result_kind;

static const struct {
  char name[7];
  uint8_t result;
  float of_nothing; // unused for the ops that pick an element
} ops[] = {
    [SYN_SUM] = {"sum", TOTAL, 0},     [SYN_PROD] = {"prod", TOTAL, 1},
    [SYN_MEAN] = {"mean", FLOAT, NAN}, [SYN_MIN] = {"min", SAME},
    [SYN_MAX] = {"max", SAME},         [SYN_VAR] = {"var", FLOAT, NAN},
    [SYN_STD] = {"std", FLOAT, NAN},   [SYN_NORM] = {"norm", FLOAT, 0},
    [SYN_ANY] = {"any", TRUTH, 0},     [SYN_ALL] = {"all", TRUTH, 1},
    [SYN_ARGMIN] = {"argmin", INDEX},  [SYN_ARGMAX] = {"argmax", INDEX},
};

static const syn_reduce_options over_all_axes;

static syn_dtype result_dtype(syn_reduce_op op, syn_dtype dtype) {
  const result_kind kind = ops[op].result;
  if (kind == INDEX) return SYN_INT32;
  if (kind == TRUTH) return SYN_BOOL;
  if (kind == FLOAT && op != SYN_MEAN) dtype = syn_real_dtype(dtype);
  if (kind == SAME || syn_is_inexact(dtype)) return dtype;
  if (kind == FLOAT) return SYN_FP32;
  if (dtype == SYN_BOOL && op == SYN_SUM) return SYN_INT32;
  return syn_is_unsigned(dtype) ? SYN_UINT64 : SYN_INT64;
}

static syn_status locate(const syn_reducer *extreme, const syn_tensor *a, unsigned mask,
                         syn_tensor *indices) {
  syn_tensor source = syn_borrow(a), best;
  if (mask & (mask - 1)) {
    // Indices into the whole tensor count in row-major order.
    SYN_TRY(syn_dense_as(a, a->dtype, &source));
    source.rank = 0;
    syn_append_axis(&source, syn_size(a), 1);
    mask = 1;
  }
  syn_status status = syn_reduce_axes(extreme, &source, mask, NULL, &best);
  if (status == SYN_OK) {
    status = syn_reduce_axes(syn_locate_reducers[extreme->input], &source, mask, &best, indices);
    syn_release(&best);
  }
  syn_release(&source);
  return status;
}

// NULL for the ops that take more than one pass.
static const syn_reducer *sole_reducer(syn_reduce_op op, syn_dtype lanes) {
  switch (op) {
  case SYN_SUM: return syn_sum_reducers[lanes];
  case SYN_PROD: return syn_prod_reducers[lanes];
  case SYN_MIN: return syn_min_reducers[lanes];
  case SYN_MAX: return syn_max_reducers[lanes];
  case SYN_ANY: return &syn_any_reducer;
  case SYN_ALL: return &syn_all_reducer;
  default: return NULL;
  }
}

static syn_status reduce(syn_reduce_op op, const syn_tensor *a, unsigned mask, int32_t ddof,
                         syn_tensor *totals) {
  const syn_dtype lanes = syn_lane_dtype(a->dtype);
  const syn_reducer *reducer = sole_reducer(op, lanes);
  if (op == SYN_ANY || op == SYN_ALL) return syn_decide(op == SYN_ANY, a, mask, totals);
  if (syn_is_complex(lanes))
    return op == SYN_PROD ? syn_reduce_axes(&syn_complex_prod_reducer, a, mask, NULL, totals)
                          : syn_complex_statistic((syn_statistic){op, a, mask, ddof}, totals);
  if (op == SYN_ARGMIN) return locate(syn_min_reducers[lanes], a, mask, totals);
  if (op == SYN_ARGMAX) return locate(syn_max_reducers[lanes], a, mask, totals);
  if (op == SYN_PROD && syn_is_float(lanes)) return syn_float_product(a, mask, totals);
  if (!reducer || (op == SYN_SUM && syn_is_float(lanes)))
    return syn_compute_statistic((syn_statistic){op, a, mask, ddof}, totals);
  return syn_reduce_axes(reducer, a, mask, NULL, totals);
}

// With no axis to reduce, each element is a line of its own.
static syn_status reduce_each(syn_reduce_op op, const syn_tensor *a, int32_t ddof,
                              syn_tensor *totals) {
  syn_tensor column;
  SYN_TRY(syn_dense_as(a, a->dtype, &column));
  column.rank = 0;
  syn_append_axis(&column, syn_size(a), 1);
  syn_append_axis(&column, 1, 1);
  const syn_status status = reduce(op, &column, 2, ddof, totals);
  syn_release(&column);
  return status;
}

// Leaves `out` empty if the total is one that the general way must look at again.
static syn_status reduce_line(syn_reduce_op op, const syn_reducer *reducer, const syn_tensor *a,
                              ptrdiff_t length, syn_tensor *out) {
  syn_element total;
  reducer->line(&(syn_reduce_run){(char *)&total, syn_data(a), 0, 1, length});
  const ptrdiff_t size = syn_width(reducer->total);
  if (ops[op].result == TOTAL && syn_is_float(reducer->total)) {
    const double magnitude = fabs(size == 4 ? *(const float *)&total : total.real);
    if (!(magnitude <= DBL_MAX) || (op == SYN_PROD && magnitude < FLT_MIN)) return SYN_OK;
  }
  syn_tensor result;
  SYN_TRY(syn_new_tensor(a->shape, 0, reducer->total, &result));
  syn_store_first(result.base, syn_load_splat(&total, size), size);
  *out = result;
  return SYN_OK;
}

syn_status syn_reduce_unchecked(syn_reduce_op op, const syn_tensor *a,
                                const syn_reduce_options *options, syn_tensor *out) {
  const syn_dtype dtype = result_dtype(op, a->dtype);
  const result_kind kind = ops[op].result;
  if (kind == SAME || kind == INDEX) SYN_TRY(syn_check_real(a->dtype));
  if (kind == INDEX && options->axes && options->axis_count != 1)
    return SYN_FAIL(ARGUMENT, "takes one axis or none, not %S", options->axes, options->axis_count);
  unsigned mask;
  SYN_TRY(syn_axis_mask(options->axes, options->axis_count, a->rank, &mask));
  syn_shape shape = {0};
  for (int i = 0; i < a->rank; i++) {
    const bool is_reduced = mask >> i & 1;
    if (is_reduced && a->shape[i] == 0 && (kind == SAME || kind == INDEX))
      return SYN_FAIL(SHAPE, "axis %d of shape %T is empty, so there is no value to pick", i, a);
    if (!is_reduced || options->keep_dims) shape.sizes[shape.rank++] = is_reduced ? 1 : a->shape[i];
  }
  SYN_TRY(syn_check_out(out, &shape, dtype));
  syn_tensor totals;
  if (!syn_size(a)) {
    // A complex mean of nothing is NaN in both parts.
    float value[] = {ops[op].of_nothing, ops[op].of_nothing * 0};
    SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, dtype, &totals));
    syn_copy_into(
        &totals,
        &(syn_tensor){.base = value, .dtype = syn_is_complex(dtype) ? SYN_COMPLEX64 : SYN_FP32});
  } else {
    SYN_TRY(mask ? reduce(op, a, mask, options->ddof, &totals)
                 : reduce_each(op, a, options->ddof, &totals));
  }
  return syn_deliver(&totals, &shape, dtype, out);
}

syn_status syn_reduce(syn_reduce_op op, const syn_tensor *a, const syn_reduce_options *options,
                      syn_tensor *out) {
  const bool is_known = (unsigned)op < SYN_COUNT(ops);
  SYN_BEGIN(is_known ? ops[op].name : "reduce", TENSOR(a), OUT(out));
  if (!is_known) return SYN_FAIL(ARGUMENT, "unknown op");
  if (!options) {
    const syn_reducer *reducer = sole_reducer(op, syn_lane_dtype(a->dtype));
    const ptrdiff_t size = syn_size(a);
    if (reducer && reducer->total == result_dtype(op, a->dtype) && !out->base &&
        syn_is_one_line(reducer, a, size)) {
      SYN_TRY(reduce_line(op, reducer, a, size, out));
      if (out->base) return SYN_OK;
    }
    options = &over_all_axes;
  }
  SYN_EXPECT(AXES(options->axes, options->axis_count));
  return syn_reduce_unchecked(op, a, options, out);
}
