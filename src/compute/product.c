#include "compute/product.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/convert.h"
#include "compute/reduce.h"
#include "kernels/range.h"
#include "kernels/reals.h"
#include "layout/loop.h"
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

static unbounded times_each(unbounded product, double *factors, ptrdiff_t count, bool are_narrow) {
  // Four narrower floats cannot leave the range of fp64.
  const ptrdiff_t quarter = are_narrow ? count / 8 * 2 : 0;
  for (ptrdiff_t i = 0; i < quarter; i += 2) {
    syn_f64 four = SYN_F64(1);
    SYN_UNROLL for (ptrdiff_t j = 0; j < 4; j++) {
      four *= (syn_f64)wasm_v128_load(factors + i + j * quarter);
    }
    wasm_v128_store(factors + i + 3 * quarter, (v128_t)four);
  }
  for (ptrdiff_t i = 3 * quarter; i < count; i++) product = times(product, factors[i]);
  return product;
}

static double product_of(const syn_converter *widen, const syn_loop *loop, char *first) {
  const syn_loop_axis *inner = &loop->axes[0];
  unbounded product = {1, 0};
  double factors[CHUNK];
  for (ptrdiff_t line = syn_loop_count(loop, 1); line--;) {
    ptrdiff_t offsets[SYN_MAX_OPERANDS];
    syn_loop_offsets(loop, 1, line, offsets);
    for (ptrdiff_t done = 0, count; done < inner->size; done += count) {
      count = syn_min(CHUNK, inner->size - done);
      const syn_window source = {first + offsets[0] + done * inner->step[0], 0, inner->step[0]};
      syn_convert_2d(widen, (syn_window){(char *)factors, 0, 8}, source, 1, count);
      product = times_each(product, factors, count, widen->hops);
    }
  }
  const int64_t exponent = product.exponent;
  return ldexp(product.fraction, exponent > 4096 ? 4096 : exponent < -4096 ? -4096 : (int)exponent);
}

syn_status syn_float_product(const syn_tensor *a, unsigned mask, syn_tensor *totals) {
  SYN_TRY(syn_reduce_axes(syn_prod_reducers[syn_lane_dtype(a->dtype)], a, mask, NULL, totals));
  const ptrdiff_t count = syn_size(totals), size = syn_width(totals->dtype);
  const double least = size == 4 ? FLT_MIN : DBL_MIN;
  if (syn_all_in_range(totals->base, count, size, least)) return SYN_OK;
  syn_tensor factors = *a, firsts = *a;
  for (int i = 0; i < a->rank; i++) (mask >> i & 1 ? &firsts : &factors)->shape[i] = 1;
  syn_loop within, between;
  syn_loop_init(&within, (const syn_tensor *[]){&factors}, 1);
  for (int axis = 1; axis < within.rank; axis++)
    if (within.axes[0].size < syn_min(SYN_BLOCK, within.axes[axis].size))
      syn_loop_swap(&within, 0, axis);
  syn_loop_init(&between, (const syn_tensor *[]){totals, &firsts}, 2);
  syn_converter widen;
  syn_converter_init(&widen, a->dtype, SYN_FP64);
  for (ptrdiff_t i = 0, offsets[SYN_MAX_OPERANDS]; i < count; i++) {
    if (syn_all_in_range((char *)totals->base + i * size, 1, size, least)) continue;
    syn_loop_offsets(&between, 0, i, offsets);
    syn_put_total(totals, i, product_of(&widen, &within, (char *)syn_data(a) + offsets[1]));
  }
  return SYN_OK;
}
