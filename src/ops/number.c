#include "ops/number.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/convert.h"
#include <math.h>

syn_tensor syn_number(const void *value, syn_dtype dtype) {
  return (syn_tensor){.base = (void *)value, .dtype = dtype, .is_number = true};
}

double syn_number_value(const syn_tensor *number) {
  if (number->dtype == SYN_INT64) return (double)*(const int64_t *)number->base;
  if (number->dtype == SYN_UINT64) return (double)*(const uint64_t *)number->base;
  return *(const double *)number->base;
}

bool syn_number_is_whole(const syn_tensor *number) {
  const double value = syn_number_value(number);
  return isfinite(value) && value == trunc(value) && !syn_is_complex(number->dtype);
}

uint64_t syn_number_bits(const syn_tensor *number) {
  syn_element element;
  syn_number_as(number, SYN_UINT64, &element);
  return element.bits;
}

// Doubles give the sign unless the two round alike, and then they are close enough for the bits to.
bool syn_number_distance(const syn_tensor *low, const syn_tensor *high, uint64_t *distance) {
  const double rough = syn_number_value(high) - syn_number_value(low);
  *distance = syn_number_bits(high) - syn_number_bits(low);
  return rough == 0 ? (int64_t)*distance > 0 : rough > 0;
}

bool syn_number_fits(const syn_tensor *number, syn_dtype dtype) {
  if (syn_is_inexact(dtype) || syn_is_complex(number->dtype)) return true;
  if (number->dtype == SYN_FP64) {
    const double whole = trunc(syn_number_value(number));
    // The limit is a power of two, which a double holds exactly; the highest value may not be.
    const uint64_t half_limit = syn_highest(dtype) / 2 + 1;
    return !isfinite(whole) ||
           (whole >= (double)syn_lowest(dtype) && whole < 2 * (double)half_limit);
  }
  const int64_t value = *(const int64_t *)number->base;
  if (number->dtype == SYN_INT64 && value < 0) return value >= syn_lowest(dtype);
  return (uint64_t)value <= syn_highest(dtype);
}

syn_status syn_check_number(const syn_tensor *number, syn_dtype dtype) {
  if (syn_is_complex(number->dtype)) return syn_check_cast(number->dtype, dtype);
  if (syn_number_fits(number, dtype)) return SYN_OK;
  const double value = syn_number_value(number);
  uint64_t bits = *(const uint64_t *)number->base;
  const bool is_real = number->dtype == SYN_FP64, is_huge = is_real && fabs(value) >= 0x1p64;
  if (is_real)
    bits = is_huge ? UINT64_MAX : (uint64_t)fabs(value);
  else if (value < 0)
    bits = 0 - bits;
  return SYN_FAIL(DTYPE, "%s%s%u does not fit %t, which holds %l to %u; use a wider dtype",
                  is_huge ? "a value beyond " : "", value < 0 ? "-" : "", bits, dtype,
                  syn_lowest(dtype), syn_highest(dtype));
}

// Whether every value is well inside the range, which spares the exact test of each.
static bool all_between(const double *values, ptrdiff_t count, double low, double high) {
  v128_t inside = wasm_i64x2_splat(-1);
  for (ptrdiff_t i = 0; i < count; i += 2) {
    const v128_t x = wasm_v128_load(values + i);
    inside = wasm_v128_and(inside, wasm_v128_and(wasm_f64x2_gt(x, wasm_f64x2_splat(low)),
                                                 wasm_f64x2_lt(x, wasm_f64x2_splat(high))));
  }
  return wasm_i64x2_all_true(inside);
}

syn_status syn_check_numbers(const void *source, syn_dtype from, syn_dtype to, ptrdiff_t count) {
  enum { CHUNK = 256 };
  if (syn_is_inexact(to) || syn_is_complex(from)) return syn_check_cast(from, to);
  const syn_dtype exact = syn_is_float(from) ? SYN_FP64 : from == SYN_UINT64 ? from : SYN_INT64;
  for (ptrdiff_t done = 0, part; done < count; done += part) {
    const char *chunk = (const char *)source + done * syn_width(from);
    part = syn_min(CHUNK, count - done);
    double values[CHUNK + 1];
    values[part] = 0;
    syn_convert_elements(values, SYN_FP64, chunk, from, part);
    if (all_between(values, part, (double)syn_lowest(to) - 1, (double)syn_highest(to) + 1))
      continue;
    syn_convert_elements(values, exact, chunk, from, part);
    for (ptrdiff_t i = 0; i < part; i++) {
      const syn_tensor number = syn_number(values + i, exact);
      SYN_TRY(syn_check_number(&number, to));
    }
  }
  return SYN_OK;
}

syn_tensor syn_number_as(const syn_tensor *number, syn_dtype dtype, syn_element *element) {
  syn_convert_elements(element, dtype, number->base, number->dtype, 1);
  return (syn_tensor){.base = element, .dtype = dtype};
}

syn_status syn_common_dtype(const syn_tensor *const *operands, int count, syn_dtype *dtype) {
  bool has_tensor = false, has_number = false, has_fraction = false, has_complex = false;
  *dtype = SYN_BOOL;
  for (int i = 0; i < count; i++) {
    if (operands[i]->is_number) {
      has_number = true;
      has_complex |= operands[i]->dtype == SYN_COMPLEX128;
      has_fraction |= !syn_number_is_whole(operands[i]);
    } else {
      has_tensor = true;
      if (*dtype == SYN_BOOL)
        *dtype = operands[i]->dtype;
      else if (*dtype != operands[i]->dtype)
        SYN_TRY(syn_promote(*dtype, operands[i]->dtype, dtype));
    }
  }
  if (has_complex) *dtype = syn_complex_dtype(*dtype);
  if (syn_is_inexact(*dtype)) return SYN_OK;
  if (has_fraction || !has_tensor)
    *dtype = SYN_FP32;
  else if (has_number && *dtype == SYN_BOOL)
    *dtype = SYN_INT32;
  return SYN_OK;
}
