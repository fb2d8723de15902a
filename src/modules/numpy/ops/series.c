#include <synor/series.h>

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/numpy/compute/interp.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <synor/matmul.h>

// `dense` gets x, xp, fp and the result.
static syn_status interp(const syn_tensor *const *given, const double *left, const double *right,
                         syn_tensor *dense) {
  syn_dtype dtype = SYN_FP32;
  for (int i = 0; i < 3; i++) {
    if (syn_is_complex(given[i]->dtype))
      return SYN_FAIL(DTYPE, "needs real numbers, not %t; take the parts apart", given[i]->dtype);
    if (given[i]->dtype == SYN_FP64) dtype = SYN_FP64;
    SYN_TRY(syn_dense_as(given[i], i ? SYN_FP64 : given[i]->dtype, dense + i));
  }
  const double *xp = syn_data(dense + 1), *fp = syn_data(dense + 2);
  const int32_t last = dense[1].shape[0] - 1;
  for (int32_t i = 0; i < last; i++)
    if (!(xp[i] <= xp[i + 1]))
      return SYN_FAIL(ARGUMENT, "xp falls or is NaN from index %d to %d; sort the points by xp", i,
                      i + 1);
  SYN_TRY(syn_new_tensor(dense->shape, dense->rank, dtype, dense + 3));
  if (!syn_size(dense)) return SYN_OK;
  return syn_run_interp(dense, dense + 1, dense + 2, left ? *left : fp[0],
                        right ? *right : fp[last], dense + 3);
}

syn_status syn_interp(const syn_tensor *x, const syn_tensor *xp, const syn_tensor *fp,
                      const double *left, const double *right, syn_tensor *out) {
  SYN_BEGIN("interp", TENSOR(x), TENSOR(xp), TENSOR(fp), OUT(out));
  if (xp->rank != 1 || !xp->shape[0] || !syn_has_shape(fp, xp->shape, 1))
    return SYN_FAIL(SHAPE, "xp %T and fp %T must be 1-d, equally long and not empty", xp, fp);
  syn_tensor dense[4] = {0};
  const syn_status status = interp((const syn_tensor *[]){x, xp, fp}, left, right, dense);
  for (int i = 0; i < (status == SYN_OK ? 3 : 4); i++) syn_release(dense + i);
  return status == SYN_OK ? syn_deliver_built(dense + 3, out) : status;
}

// The shifts at which all of `v` overlaps are one product with windows of `a`. At the ends each is
// a product of its own, since zeros in place of the missing elements would turn an infinity into
// NaN.
static syn_status correlate(const syn_tensor *a, const syn_tensor *v, int32_t first,
                            const syn_tensor *sums) {
  const int32_t length = a->shape[0], taps = v->shape[0];
  const int32_t most = (int32_t)syn_max(SYN_MAX_SIZE / 16 / taps, 1);
  for (int32_t done = 0, count; done < sums->shape[0]; done += count) {
    const int32_t shift = first + done, skipped = shift < 0 ? -shift : 0, start = shift + skipped;
    const int32_t overlap = (int32_t)syn_min(taps - skipped, length - start);
    const ptrdiff_t whole = syn_min(sums->shape[0] - done, length - taps - start + 1);
    count = overlap < taps ? 1 : (int32_t)syn_min(whole, most);
    syn_tensor windows = syn_narrowed(a, 0, start, overlap),
               part = syn_narrowed(sums, 0, done, count);
    const syn_tensor weights = syn_narrowed(v, 0, skipped, overlap);
    syn_append_axis(&windows, count, 1);
    SYN_TRY(syn_matmul(&weights, &windows, &part));
  }
  return SYN_OK;
}

syn_status syn_correlate(const syn_tensor *a, const syn_tensor *v, int32_t first, int32_t count,
                         syn_tensor *out) {
  SYN_BEGIN("correlate", TENSOR(a), TENSOR(v), OUT(out));
  if (a->rank != 1 || v->rank != 1 || !a->shape[0] || !v->shape[0])
    return SYN_FAIL(SHAPE, "needs two 1-d tensors that are not empty, not %T and %T", a, v);
  if (count < 0 || first <= -v->shape[0] || (int64_t)first + count > a->shape[0])
    return SYN_FAIL(ARGUMENT, "%T and %T do not overlap at %d shifts from %d", a, v, count, first);
  // A product of nothing gives the dtype.
  const syn_tensor none[] = {syn_narrowed(a, 0, 0, 0), syn_narrowed(v, 0, 0, 0)};
  syn_tensor dense[3] = {0};
  SYN_TRY(syn_matmul(none, none + 1, dense));
  const syn_dtype dtype = dense->dtype;
  syn_release(dense);
  syn_status status = syn_dense_as(a, dtype, dense);
  if (status == SYN_OK) status = syn_dense_as(v, dtype, dense + 1);
  if (status == SYN_OK) status = syn_new_tensor(&count, 1, dtype, dense + 2);
  if (status == SYN_OK) status = correlate(dense, dense + 1, first, dense + 2);
  for (int i = 0; i < (status == SYN_OK ? 2 : 3); i++) syn_release(dense + i);
  return status == SYN_OK ? syn_deliver_built(dense + 2, out) : status;
}
