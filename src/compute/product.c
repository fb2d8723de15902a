#include "compute/product.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "compute/reduce.h"
#include "kernels/range.h"
#include "kernels/reals.h"
#include "layout/strides.h"
#include <float.h>
#include <math.h>

enum { CHUNK = 256 };

// A number as fraction * 2^exponent, with no limit to its range.
typedef struct unbounded {
  double fraction;
  int64_t exponent;
} unbounded;

static unbounded times_near_limits(unbounded p, double x) {
  int exponents[2] = {0, 0};
  const double fraction = frexp(p.fraction, exponents) * frexp(x, exponents + 1);
  return (unbounded){fraction, p.exponent + exponents[0] + exponents[1]};
}

SYN_INLINE unbounded times(unbounded p, double x) {
  const double fraction = p.fraction * x;
  if ((fabs(fraction) >= DBL_MIN && fabs(fraction) <= DBL_MAX) || p.fraction == 0 ||
      !isfinite(p.fraction))
    return (unbounded){fraction, p.exponent};
  return times_near_limits(p, x);
}

static double product_of(const syn_converter *widen, const char *line, ptrdiff_t length) {
  unbounded product = {1, 0};
  double factors[CHUNK];
  for (ptrdiff_t done = 0, count; done < length; done += count) {
    count = syn_min(CHUNK, length - done);
    syn_convert_span(widen, factors, line + done * widen->sizes[0], count);
    // Four narrower floats cannot leave the range of fp64.
    const bool folds = widen->hops && count == CHUNK;
    for (ptrdiff_t i = 0; folds && i < CHUNK / 4; i += 2) {
      syn_f64 four = SYN_F64(1);
      SYN_UNROLL for (ptrdiff_t j = 0; j < 4; j++) {
        four *= (syn_f64)wasm_v128_load(factors + i + j * (CHUNK / 4));
      }
      wasm_v128_store(factors + i, (v128_t)four);
    }
    for (ptrdiff_t i = 0; i < (folds ? CHUNK / 4 : count); i++)
      product = times(product, factors[i]);
  }
  return ldexp(product.fraction, product.exponent > 4096    ? 4096
                                 : product.exponent < -4096 ? -4096
                                                            : (int)product.exponent);
}

// `a` with its reduced axes last, so that in a dense copy each total has a line.
static syn_tensor reduced_axes_last(const syn_tensor *a, unsigned mask) {
  syn_tensor turned = *a;
  turned.rank = 0;
  for (unsigned is_reduced = 0; is_reduced < 2; is_reduced++)
    for (int i = 0; i < a->rank; i++)
      if ((mask >> i & 1) == is_reduced) syn_append_axis(&turned, a->shape[i], a->strides[i]);
  return turned;
}

syn_status syn_float_product(const syn_tensor *a, unsigned mask, syn_tensor *totals) {
  SYN_TRY(syn_reduce_axes(syn_prod_reducers[syn_lane_dtype(a->dtype)], a, mask, NULL, totals));
  const ptrdiff_t count = syn_size(totals), size = syn_width(totals->dtype),
                  length = syn_size(a) / count;
  const double least = size == 4 ? FLT_MIN : DBL_MIN;
  if (syn_all_in_range(totals->base, count, size, least)) return SYN_OK;
  const syn_tensor turned = reduced_axes_last(a, mask);
  syn_tensor lines;
  const syn_status status = syn_dense_as(&turned, a->dtype, &lines);
  if (status != SYN_OK) {
    syn_release(totals);
    return status;
  }
  syn_converter widen;
  syn_converter_init(&widen, a->dtype, SYN_FP64);
  for (ptrdiff_t i = 0; i < count; i++) {
    char *total = (char *)totals->base + i * size;
    if (syn_all_in_range(total, 1, size, least)) continue;
    const double value =
        product_of(&widen, (char *)syn_data(&lines) + i * length * widen.sizes[0], length);
    if (size == 4)
      *(float *)total = (float)value;
    else
      *(double *)total = value;
  }
  syn_release(&lines);
  return SYN_OK;
}
