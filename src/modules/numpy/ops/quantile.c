#include <synor/statistics.h>

#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/numpy/compute/quantiles.h"
#include "modules/numpy/ops/statistic.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <math.h>
#include <synor/order.h>

typedef struct quantile_call {
  syn_quantile_job job;
  syn_tensor q, order, results;
} quantile_call;

static syn_status find(quantile_call *call, const syn_tensor *a, const syn_tensor *q,
                       const syn_reduce_options *options, syn_tensor *out) {
  syn_quantile_job *job = &call->job;
  syn_shape shape = syn_shape_of(q);
  unsigned mask;
  SYN_TRY(syn_append_reduced(a, options, &mask, &shape));
  SYN_TRY(syn_check_real_sample(q));
  const bool picks = job->method <= SYN_QUANTILE_CLOSEST_OBSERVATION;
  const syn_dtype dtype = picks || syn_is_float(a->dtype) ? a->dtype : SYN_FP32;
  SYN_TRY(syn_check_out(out, &shape, dtype));
  SYN_TRY(syn_dense_as(q, SYN_FP64, &call->q));
  job->q = syn_data(&call->q);
  job->count = syn_size(q);
  for (int i = 0; i < job->count; i++)
    if (!(job->q[i] >= 0 && job->q[i] <= 1))
      return SYN_FAIL(ARGUMENT, "element %d of q is outside 0 to 1, or 0 to 100 in percent", i);
  job->is_exact = !syn_is_float(dtype) && syn_width(dtype) == 8;
  SYN_TRY(
      syn_new_tensor(shape.sizes, shape.rank, job->is_exact ? dtype : SYN_FP64, &call->results));
  job->results = call->results.base;
  const ptrdiff_t size = syn_size(&call->results);
  if (size && syn_size(a)) {
    call->q.rank = 0;
    syn_append_axis(&call->q, syn_size(q), 1);
    SYN_TRY(syn_argsort(&call->q, 0, &call->order));
    job->order = call->order.base;
    SYN_TRY(syn_open_key_lines(a, mask, &job->lines));
    SYN_TRY(syn_find_quantiles(job));
  } else if (size) {
    if (!syn_is_float(dtype))
      return SYN_FAIL(SHAPE, "shape %T is empty, so there is no value to pick", a);
    for (ptrdiff_t i = 0; i < size; i++) ((double *)job->results)[i] = NAN;
  }
  syn_tensor results = call->results;
  call->results = (syn_tensor){0};
  return syn_deliver(&results, &shape, dtype, out);
}

syn_status syn_quantile(const syn_tensor *a, const syn_tensor *q, syn_quantile_method method,
                        bool skips_nan, const syn_reduce_options *options, syn_tensor *out) {
  SYN_BEGIN("quantile", TENSOR(a), TENSOR(q), OUT(out));
  if ((unsigned)method > SYN_QUANTILE_NORMAL_UNBIASED) return SYN_FAIL(ARGUMENT, "unknown method");
  quantile_call call = {.job = {.method = method, .skips_nan = skips_nan}};
  const syn_status status = find(&call, a, q, options, out);
  syn_release(&call.job.lines.keys);
  syn_release(&call.q);
  syn_release(&call.order);
  syn_release(&call.results);
  return status;
}
