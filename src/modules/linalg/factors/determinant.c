// Determinants, from the pivots of LU.
#include <synor/linalg.h>

#include "modules/linalg/factors/lu.h"
#include "modules/linalg/factors/tiny.h"
#include "ops/arguments.h"

// digits × 2^exponent, which no product of pivots can overflow.
typedef struct wide_number {
  syn_scalar digits;
  int exponent;
} wide_number;

static wide_number widen(syn_scalar value) {
  const int larger = (int)syn_max(syn_exponent_of(value.re), syn_exponent_of(value.im));
  const int exponent = (int)syn_min(larger, 1022);
  return (wide_number){syn_scalar_times(value, syn_two_to(-exponent)), exponent};
}

static syn_scalar narrow(wide_number value) {
  const int exponent = (int)syn_max(-2000, syn_min(value.exponent, 2000)), half = exponent / 2;
  return syn_scalar_times(syn_scalar_times(value.digits, syn_two_to(half)),
                          syn_two_to(exponent - half));
}

// log(size × 2^exponent) for a size from 1 to 3, by the series of atanh, as libm is not linked.
static double logarithm(double size, int exponent) {
  if (size > 1.5) size /= 2, exponent++;
  const double ratio = (size - 1) / (size + 1);
  double sum = 0;
  for (int odd = 25; odd > 0; odd -= 2) sum = sum * ratio * ratio + 2.0 / odd;
  return sum * ratio + exponent * 0x1.62e42fefa39efp-1;
}

static syn_status find_determinant(syn_batch *batch, ptrdiff_t index, syn_lu_factors *lu,
                                   wide_number *product) {
  if (!lu->both.data) SYN_TRY(syn_lu_reserve(batch, lu));
  syn_batch_copy(batch, &batch->input, index, lu->both);
  *product = (wide_number){{NAN, NAN}};
  if (!(syn_matrix_largest(lu->both) <= DBL_MAX)) return SYN_OK;
  SYN_TRY(syn_lu_factor(lu));
  *product = (wide_number){{1}};
  for (ptrdiff_t i = 0; i < batch->rows; i++) {
    const syn_scalar entry = syn_entry(lu->both, i, i);
    if (syn_scalar_is_zero(entry)) return *product = (wide_number){0}, SYN_OK;
    if (!(fabs(entry.re) <= DBL_MAX && fabs(entry.im) <= DBL_MAX))
      return syn_batch_fail(batch, index, "overflows during elimination; use fp64, or qr");
    const wide_number pivot = widen(lu->pivots[i] == i ? entry : syn_scalar_neg(entry));
    const int exponent = product->exponent + pivot.exponent - lu->shift;
    *product = widen(syn_scalar_mul(product->digits, pivot.digits));
    product->exponent += exponent;
  }
  return SYN_OK;
}

static syn_status det_of_one(syn_batch *batch, ptrdiff_t index, void *lu) {
  wide_number product;
  SYN_TRY(find_determinant(batch, index, lu, &product));
  syn_set_entry(syn_batch_output(batch, 0, index), 0, 0, narrow(product));
  return SYN_OK;
}

syn_status syn_det(const syn_tensor *a, syn_tensor *out) {
  SYN_BEGIN("det", TENSOR(a), OUT(out));
  syn_batch batch;
  syn_lu_factors lu = {0};
  SYN_TRY(syn_open_batch(&batch, a, SYN_NEEDS_SQUARE));
  syn_status status = syn_batch_result(&batch, batch.dtype, 0, 1, 1);
  if (status == SYN_OK) status = syn_run_tiny_or(&batch, SYN_TINY_DET, NULL, det_of_one, &lu);
  return syn_close_batch(&batch, status, &out);
}

static syn_status slogdet_of_all(syn_batch *batch) {
  SYN_TRY(syn_batch_result(batch, batch->dtype, 0, 1, 1));
  SYN_TRY(syn_batch_result(batch, batch->real_dtype, 0, 1, 1));
  syn_lu_factors lu = {0};
  for (ptrdiff_t i = 0; i < batch->count; i++) {
    wide_number product;
    SYN_TRY(find_determinant(batch, i, &lu, &product));
    const double size = syn_scalar_abs(product.digits);
    const syn_scalar sign = syn_scalar_div(product.digits, syn_real_scalar(size == 0 ? 1 : size));
    syn_set_entry(syn_batch_output(batch, 0, i), 0, 0, sign);
    syn_set_entry(syn_batch_output(batch, 1, i), 0, 0,
                  syn_real_scalar(size == 0 ? -INFINITY : logarithm(size, product.exponent)));
  }
  return SYN_OK;
}

syn_status syn_slogdet(const syn_tensor *a, syn_tensor *sign, syn_tensor *logabsdet) {
  SYN_BEGIN("slogdet", TENSOR(a), OUT(sign), OUT(logabsdet));
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, SYN_NEEDS_SQUARE));
  return syn_close_batch(&batch, slogdet_of_all(&batch), (syn_tensor *[]){sign, logabsdet});
}
