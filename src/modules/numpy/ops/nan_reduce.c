#include <synor/statistics.h>

#include "compute/copy.h"
#include "layout/strides.h"
#include "modules/numpy/compute/known.h"
#include "modules/numpy/ops/statistic.h"
#include "ops/arguments.h"
#include "ops/result.h"

syn_status syn_nan_reduce(syn_reduce_op op, const syn_tensor *a, const syn_reduce_options *options,
                          syn_tensor *out) {
  SYN_BEGIN("nanReduce", TENSOR(a), OUT(out));
  if ((unsigned)op > SYN_STD || op == SYN_PROD) return SYN_FAIL(ARGUMENT, "unknown op");
  syn_shape shape = {0};
  unsigned mask;
  SYN_TRY(syn_append_reduced(a, options, &mask, &shape));
  if (!syn_is_float(a->dtype) || !syn_size(a)) return syn_reduce(op, a, options, out);
  SYN_TRY(syn_check_out(out, &shape, a->dtype));
  syn_tensor column = {0}, totals;
  syn_statistic statistic = {op, a, mask, options ? options->ddof : 0};
  if (!mask) {
    // With no axis to reduce, each element is a line of its own.
    SYN_TRY(syn_dense_as(a, a->dtype, &column));
    column.rank = 0;
    syn_append_axis(&column, syn_size(a), 1);
    syn_append_axis(&column, 1, 1);
    statistic.a = &column;
    statistic.mask = 2;
  }
  const syn_status status = syn_compute_known(statistic, &totals);
  syn_release(&column);
  return status == SYN_OK ? syn_deliver(&totals, &shape, a->dtype, out) : status;
}
