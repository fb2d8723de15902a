#include <synor/elementwise.h>

#include "base/dtype.h"
#include "compute/reduce.h"
#include "kernels/powers.h"
#include "ops/apply.h"
#include "ops/arguments.h"
#include "ops/number.h"
#include <math.h>

static syn_status begin(const syn_elementwise *op) {
  syn_begin(op ? op->name : "elementwise");
  return op ? SYN_OK : SYN_FAIL(ARGUMENT, "unknown op");
}

syn_status syn_unary(syn_unary_op op, const syn_tensor *a, syn_tensor *out) {
  const syn_elementwise *info = syn_unary_info(op);
  SYN_TRY(begin(info));
  SYN_EXPECT(OPERAND(a), OUT(out));
  return syn_apply(info, &a, 1, out);
}

static syn_status check_exponent(const syn_tensor *exponent) {
  double lowest = 0;
  if (exponent->is_number)
    lowest = syn_number_value(exponent);
  else if (syn_is_signed(exponent->dtype) && syn_size(exponent))
    SYN_TRY(syn_reduce_all(syn_min_reducers[syn_lane_dtype(exponent->dtype)], exponent, SYN_FP64,
                           &lowest));
  if (lowest >= 0) return SYN_OK;
  return SYN_FAIL(ARGUMENT,
                  "an integer cannot take the negative exponent %l; convert it with to('fp32')",
                  lowest < -0x1p63 ? INT64_MIN : (int64_t)lowest);
}

static syn_status power(const syn_tensor *const *inputs, syn_tensor *out) {
  syn_dtype common;
  SYN_TRY(syn_common_dtype(inputs, 2, &common));
  if (!syn_is_inexact(common)) {
    if (syn_size(inputs[0])) SYN_TRY(check_exponent(inputs[1]));
    return syn_apply(&syn_integer_pow_info, inputs, 2, out);
  }
  // NumPy takes the same short cuts, and so gives sqrt's answers for -0 and -infinity.
  const bool is_plain =
      inputs[1]->is_number && !inputs[0]->is_number && !syn_is_complex(inputs[1]->dtype);
  const double exponent = is_plain ? syn_number_value(inputs[1]) : 0;
  if (exponent == 2) return syn_apply(syn_unary_info(SYN_SQUARE), inputs, 1, out);
  if (exponent == 0.5) return syn_apply(syn_unary_info(SYN_SQRT), inputs, 1, out);
  if (exponent == -1) return syn_apply(syn_unary_info(SYN_RECIPROCAL), inputs, 1, out);
  const bool is_small = !syn_is_complex(common) && exponent != 0 &&
                        fabs(exponent) <= SYN_MAX_SMALL_POWER &&
                        2 * exponent == trunc(2 * exponent);
  return syn_apply(is_small ? &syn_small_pow_info : syn_binary_info(SYN_POW), inputs, 2, out);
}

// A number beyond an integer dtype's range compares with its elements as an infinity would.
static syn_status compare(const syn_elementwise *info, const syn_tensor **inputs, syn_tensor *out) {
  double infinity;
  syn_tensor beyond;
  for (int i = 0; i < 2; i++) {
    if (!inputs[i]->is_number || syn_number_fits(inputs[i], inputs[1 - i]->dtype)) continue;
    infinity = syn_number_value(inputs[i]) < 0 ? -INFINITY : INFINITY;
    beyond = syn_number(&infinity, SYN_FP64);
    inputs[i] = &beyond;
    break;
  }
  return syn_apply(info, inputs, 2, out);
}

syn_status syn_binary(syn_binary_op op, const syn_tensor *a, const syn_tensor *b, syn_tensor *out) {
  const syn_elementwise *info = syn_binary_info(op);
  SYN_TRY(begin(info));
  SYN_EXPECT(OPERAND(a), OPERAND(b), OUT(out));
  const syn_tensor *inputs[] = {a, b};
  if (op == SYN_POW) return power(inputs, out);
  if (info->rules & SYN_GIVES_BOOL) return compare(info, inputs, out);
  return syn_apply(info, inputs, 2, out);
}

// A bound beyond an integer dtype's range, on its own side, limits nothing, and nor does `limit`.
static const syn_tensor *within(const syn_tensor *bound, const syn_tensor *limit, syn_dtype dtype,
                                bool is_upper) {
  const bool is_beyond = bound && bound->is_number && !syn_number_fits(bound, dtype) &&
                         (syn_number_value(bound) > 0) == is_upper;
  return is_beyond ? limit : bound;
}

syn_status syn_clamp(const syn_tensor *a, const syn_tensor *low, const syn_tensor *high,
                     syn_tensor *out) {
  SYN_BEGIN("clamp", TENSOR(a), OPTIONAL_OPERAND(low), OPTIONAL_OPERAND(high), OUT(out));
  syn_dtype dtype;
  SYN_TRY(syn_common_dtype((const syn_tensor *[]){a, low ? low : a, high ? high : a}, 3, &dtype));
  const int64_t lowest = syn_lowest(dtype);
  const uint64_t highest = syn_highest(dtype);
  const syn_tensor limits[] = {syn_number(&lowest, SYN_INT64), syn_number(&highest, SYN_UINT64)};
  low = within(low, &limits[0], dtype, false);
  high = within(high, &limits[1], dtype, true);
  if (low && high) return syn_apply(&syn_clamp_info, (const syn_tensor *[]){a, low, high}, 3, out);
  const syn_tensor *bound = low ? low : high;
  return syn_apply(syn_binary_info(low ? SYN_MAXIMUM : SYN_MINIMUM),
                   (const syn_tensor *[]){a, bound ? bound : a}, 2, out);
}
