#include <synor/statistics.h>

#include "compute/copy.h"
#include "compute/reduce.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/numpy/compute/histogram.h"
#include "modules/numpy/ops/statistic.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <math.h>

static syn_status find_range(const syn_tensor *a, const syn_tensor *range, double *ends) {
  if (range) {
    if (range->rank != 1 || range->shape[0] != 2)
      return SYN_FAIL(SHAPE, "range must be [low, high], not of shape %T", range);
    syn_copy_into(&(syn_tensor){NULL, ends, 0, SYN_FP64, 0, 1, {2}, {1}}, range);
  } else if (syn_size(a)) {
    const syn_dtype lanes = syn_lane_dtype(a->dtype);
    SYN_TRY(syn_reduce_all(syn_min_reducers[lanes], a, SYN_FP64, &ends[0]));
    SYN_TRY(syn_reduce_all(syn_max_reducers[lanes], a, SYN_FP64, &ends[1]));
  }
  if (isfinite(ends[0]) && isfinite(ends[1]) && ends[0] <= ends[1]) return SYN_OK;
  return SYN_FAIL(ARGUMENT, range ? "range must be finite, with the lower end first"
                                  : "the data holds NaN or infinity; give a range");
}

static double rounded(double x, bool is_single) {
  return is_single && fabs(x) < 0x1p127 ? (float)x : x;
}

syn_status syn_histogram_edges(const syn_tensor *a, int32_t bins, const syn_tensor *range,
                               syn_tensor *out) {
  SYN_BEGIN("histogramEdges", TENSOR(a), OPTIONAL_TENSOR(range), OUT(out));
  SYN_TRY(syn_check_real_sample(a));
  SYN_TRY(syn_check_real_sample(range));
  if (bins < 1 || bins > SYN_MAX_SIZE / 16)
    return SYN_FAIL(ARGUMENT, "bins must be from 1 to %d, not %d", SYN_MAX_SIZE / 16, bins);
  const syn_shape shape = {1, {bins + 1}};
  const syn_dtype dtype = syn_lane_dtype(a->dtype) == SYN_FP32 ? SYN_FP32 : SYN_FP64;
  SYN_TRY(syn_check_out(out, &shape, dtype));
  double ends[] = {0, 1};
  SYN_TRY(find_range(a, range, ends));
  // Each step rounds as in NumPy, so that a value on an edge falls in the same bin.
  const bool is_single = dtype == SYN_FP32 && !range && syn_size(a);
  const double margin = ends[0] == ends[1] ? 0.5 : 0;
  const double low = rounded(ends[0] - margin, is_single),
               high = rounded(ends[1] + margin, is_single);
  const double unit = isfinite(high - low) ? 1 : 2;
  const double step = rounded(rounded(high / unit - low / unit, is_single) / bins, is_single);
  syn_tensor edges;
  SYN_TRY(syn_new_tensor(shape.sizes, 1, SYN_FP64, &edges));
  double *values = edges.base;
  for (int32_t i = 0; i <= bins; i++) {
    const double edge = i < bins ? (rounded(i * step, is_single) + low / unit) * unit : high;
    values[i] = rounded(edge, dtype == SYN_FP32);
    if (!i || values[i] > values[i - 1]) continue;
    syn_release(&edges);
    return SYN_FAIL(ARGUMENT, "the range is too narrow for %d bins in %t; use fewer", bins, dtype);
  }
  return syn_deliver(&edges, &shape, dtype, out);
}

typedef struct histogram_call {
  syn_histogram_job job;
  syn_tensor edges[2], bounds[2], totals;
} histogram_call;

static syn_status add_axis(histogram_call *call, const syn_tensor *edges) {
  const int axis = call->job.rank++;
  if (!edges) return SYN_FAIL(ARGUMENT, "y needs edges");
  SYN_TRY(syn_check_real_sample(edges));
  if (edges->rank != 1 || edges->shape[0] < 2)
    return SYN_FAIL(SHAPE, "needs a list of 2 edges or more, not shape %T", edges);
  SYN_TRY(syn_dense_as(edges, SYN_FP64, &call->edges[axis]));
  const double *values = syn_data(&call->edges[axis]);
  const int32_t count = edges->shape[0];
  for (int32_t i = 1; i < count; i++)
    if (!(values[i] >= values[i - 1]))
      return SYN_FAIL(ARGUMENT, "edges must rise, but do not at index %d; sort them", i);
  SYN_TRY(syn_new_tensor(SYN_LIST(count + 2), SYN_FP64, &call->bounds[axis]));
  syn_init_bins(&call->job.bins[axis], call->bounds[axis].base, values, count);
  return SYN_OK;
}

static syn_status count(histogram_call *call, const syn_tensor *const *columns,
                        const syn_tensor *const *edges, syn_tensor *out) {
  for (int i = 0; i < 3; i++) {
    if (!columns[i]) continue;
    SYN_TRY(syn_check_real_sample(columns[i]));
    if (!syn_has_shape(columns[i], columns[0]->shape, columns[0]->rank))
      return SYN_FAIL(SHAPE, "%s must have the data's shape %T, not %T", i < 2 ? "y" : "weights",
                      columns[0], columns[i]);
    if (i < 2) SYN_TRY(add_axis(call, edges[i]));
    SYN_TRY(syn_dense_as(columns[i], columns[i]->dtype, &call->job.columns[i]));
  }
  SYN_TRY(syn_fill_slots(&call->job, &call->totals));
  syn_tensor inner = call->totals, result;
  for (int i = 0; i < inner.rank; i++) inner = syn_narrowed(&inner, i, 1, inner.shape[i] - 2);
  const syn_shape shape = syn_shape_of(&inner);
  SYN_TRY(syn_check_out(out, &shape, inner.dtype));
  SYN_TRY(syn_copy_as(&inner, inner.dtype, &result));
  return syn_deliver_built(&result, out);
}

syn_status syn_histogram(const syn_tensor *x, const syn_tensor *x_edges, const syn_tensor *y,
                         const syn_tensor *y_edges, const syn_tensor *weights, syn_tensor *out) {
  SYN_BEGIN("histogram", TENSOR(x), TENSOR(x_edges), OPTIONAL_TENSOR(y), OPTIONAL_TENSOR(y_edges),
            OPTIONAL_TENSOR(weights), OUT(out));
  histogram_call call = {0};
  const syn_status status = count(&call, (const syn_tensor *[]){x, y, weights},
                                  (const syn_tensor *[]){x_edges, y_edges}, out);
  for (int i = 0; i < 3; i++) syn_release(&call.job.columns[i]);
  for (int i = 0; i < 2; i++) {
    syn_release(&call.edges[i]);
    syn_release(&call.bounds[i]);
  }
  syn_release(&call.totals);
  return status;
}
