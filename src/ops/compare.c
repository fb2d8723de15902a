#include <synor/elementwise.h>

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/reduce.h"
#include "compute/temporary.h"
#include "kernels/arithmetic.h"
#include "kernels/bits.h"
#include "kernels/compare.h"
#include "layout/shape.h"
#include "ops/apply.h"
#include "ops/arguments.h"
#include "ops/number.h"

static syn_status pick(const syn_tensor *mask, const syn_tensor *a, const syn_tensor *b,
                       syn_dtype dtype, syn_tensor *out) {
  const syn_typing typing = {
      syn_where_kernels[dtype], dtype, dtype, dtype, {SYN_BOOL, dtype, dtype}};
  return syn_apply_typed(&typing, (const syn_tensor *[]){mask, a, b}, 3, out);
}

syn_status syn_where(const syn_tensor *mask, const syn_tensor *a, const syn_tensor *b,
                     syn_tensor *out) {
  SYN_BEGIN("where", OPERAND(mask), OPERAND(a), OPERAND(b), OUT(out));
  syn_dtype dtype;
  SYN_TRY(syn_common_dtype((const syn_tensor *[]){a, b}, 2, &dtype));
  return pick(mask, a, b, dtype, out);
}

syn_status syn_masked_fill(const syn_tensor *a, const syn_tensor *mask, const syn_tensor *value,
                           syn_tensor *out) {
  SYN_BEGIN("masked_fill", TENSOR(a), OPERAND(mask), OPERAND(value), OUT(out));
  SYN_TRY(syn_check_broadcasts_to(mask, a));
  SYN_TRY(syn_check_broadcasts_to(value, a));
  SYN_TRY(syn_check_cast(value->dtype, a->dtype));
  return pick(mask, value, a, a->dtype, out);
}

// Releases `flags`.
static syn_status all_true(syn_tensor *flags, bool *answer) {
  *answer = true;
  const syn_status status =
      syn_size(flags) ? syn_reduce_all(&syn_all_reducer, flags, SYN_BOOL, answer) : SYN_OK;
  syn_release(flags);
  return status;
}

syn_status syn_equals(const syn_tensor *a, const syn_tensor *b, bool *answer) {
  SYN_BEGIN("equals", TENSOR(a), OPERAND(b), POINTER(answer));
  syn_tensor flags = {0};
  *answer = false;
  if (!syn_has_shape(a, b->shape, b->rank)) return SYN_OK;
  SYN_TRY(syn_binary(SYN_EQ, a, b, &flags));
  return all_true(&flags, answer);
}

static syn_status combine(syn_map_kernel *const *kernels, syn_dtype lanes, const syn_tensor *a,
                          const syn_tensor *b, syn_dtype dtype, syn_tensor *out) {
  const syn_typing typing = {kernels[lanes], dtype, lanes, lanes, {lanes, lanes}};
  return syn_apply_typed(&typing, (const syn_tensor *[]){a, b}, 2, out);
}

static bool is_long_integer(const syn_tensor *t) {
  return syn_digits(t->dtype) > syn_digits(SYN_FP64);
}

// The tensors that one comparison makes on its way.
typedef struct closeness {
  syn_tensor high[2], low[2], gap, low_gap, zeros, tolerances, equal, flags;
} closeness;

// a - b with every digit: a 64-bit integer is its nearest double, and what that leaves out.
static syn_status subtract_exactly(const syn_tensor *const operands[2], closeness *c) {
  static const double zero = 0;
  for (int i = 0; i < 2; i++) {
    syn_tensor whole = syn_borrow(operands[i]);
    whole.is_number = false;
    if (is_long_integer(&whole)) {
      SYN_TRY(syn_copy_as(&whole, SYN_FP64, &c->high[i]));
      SYN_TRY(combine(syn_sub_kernels, SYN_INT64, &whole, &c->high[i], SYN_FP64, &c->low[i]));
    } else {
      c->high[i] = whole;
      c->low[i] = syn_number(&zero, SYN_FP64);
    }
  }
  SYN_TRY(combine(syn_sub_kernels, SYN_FP64, &c->high[0], &c->high[1], SYN_FP64, &c->gap));
  SYN_TRY(combine(syn_sub_kernels, SYN_FP64, &c->low[0], &c->low[1], SYN_FP64, &c->low_gap));
  SYN_TRY(combine(syn_add_kernels, SYN_FP64, &c->gap, &c->low_gap, SYN_FP64, &c->gap));
  // NaN where b is infinite, as nothing but itself is close to that.
  return combine(syn_sub_kernels, SYN_FP64, &c->high[1], &c->high[1], SYN_FP64, &c->zeros);
}

static syn_status magnitude(const syn_tensor *z, syn_tensor *out) {
  return syn_apply(syn_unary_info(SYN_ABS), &z, 1, out);
}

// Puts the distances of complex numbers in `gap`, and the magnitudes of b in `low[1]`.
static syn_status measure(const syn_tensor *const operands[2], closeness *c) {
  for (int i = 0; i < 2; i++) {
    syn_tensor whole = *operands[i];
    whole.is_number = false;
    SYN_TRY(syn_dense_as(&whole, SYN_COMPLEX128, &c->high[i]));
  }
  const syn_tensor *const wide[] = {&c->high[0], &c->high[1]};
  SYN_TRY(syn_apply(syn_binary_info(SYN_SUB), wide, 2, &c->low[0]));
  SYN_TRY(magnitude(&c->low[0], &c->gap));
  SYN_TRY(magnitude(wide[1], &c->low[1]));
  // NaN where b is not finite, as nothing but itself is close to that.
  SYN_TRY(combine(syn_sub_kernels, SYN_FP64, &c->low[1], &c->low[1], SYN_FP64, &c->zeros));
  return syn_apply(syn_binary_info(SYN_EQ), wide, 2, &c->equal);
}

static syn_status compare_closely(const syn_tensor *a, const syn_tensor *b, double rtol,
                                  double atol, closeness *c) {
  const syn_tensor relative = syn_number(&rtol, SYN_FP64), absolute = syn_number(&atol, SYN_FP64);
  syn_typing typing = {
      syn_tolerance_kernel, SYN_FP64, SYN_FP64, SYN_FP64, {SYN_FP64, SYN_FP64, SYN_FP64}};
  const syn_tensor *const operands[] = {a, b};
  const bool is_complex = syn_is_complex(a->dtype) || syn_is_complex(b->dtype);
  if (is_complex)
    SYN_TRY(measure(operands, c));
  else if (is_long_integer(a) || is_long_integer(b))
    SYN_TRY(subtract_exactly(operands, c));
  const syn_tensor *const terms[] = {is_complex ? &c->low[1] : b, &relative, &absolute};
  SYN_TRY(syn_apply_typed(&typing, terms, 3, &c->tolerances));
  if (c->gap.base) a = &c->gap, b = &c->zeros;
  typing.kernel = syn_is_close_kernel;
  typing.result = typing.kernel_result = SYN_BOOL;
  SYN_TRY(syn_apply_typed(&typing, (const syn_tensor *[]){a, b, &c->tolerances}, 3, &c->flags));
  if (!is_complex) return SYN_OK;
  return combine(syn_or_kernels, SYN_BOOL, &c->flags, &c->equal, SYN_BOOL, &c->flags);
}

syn_status syn_all_close(const syn_tensor *a, const syn_tensor *b, double rtol, double atol,
                         bool *answer) {
  SYN_BEGIN("all_close", TENSOR(a), OPERAND(b), POINTER(answer));
  closeness c = {0};
  const syn_status status = compare_closely(a, b, rtol, atol, &c);
  syn_tensor *const made[] = {c.high,     c.high + 1, c.low,         c.low + 1, &c.gap,
                              &c.low_gap, &c.zeros,   &c.tolerances, &c.equal};
  for (size_t i = 0; i < SYN_COUNT(made); i++) syn_release(made[i]);
  if (status == SYN_OK) return all_true(&c.flags, answer);
  syn_release(&c.flags);
  return status;
}
