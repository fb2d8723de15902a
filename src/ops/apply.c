#include "ops/apply.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/copy.h"
#include "ops/apply_small.h"
#include "ops/number.h"
#include "ops/result.h"

syn_status syn_apply_typed(const syn_typing *typing, const syn_tensor *const *inputs, int count,
                           syn_tensor *out) {
  syn_tensor target, numbers[SYN_MAX_INPUTS];
  syn_element elements[SYN_MAX_INPUTS];
  syn_map_call call = {typing->kernel, count + 1, {&target}, {typing->kernel_result}};
  syn_shape shape = syn_shape_of(inputs[0]);
  for (int i = 0; i < count; i++) {
    call.operands[i + 1] = inputs[i];
    call.kernel_dtypes[i + 1] = typing->kernel_inputs[i];
    if (i && !syn_has_shape(inputs[i], shape.sizes, shape.rank))
      SYN_TRY(syn_broadcast_into(&shape, inputs[i]->shape, inputs[i]->rank));
    if (!inputs[i]->is_number) continue;
    const syn_dtype dtype = typing->kernel_inputs[i] == SYN_BOOL ? SYN_BOOL : typing->numbers;
    if (dtype != SYN_BOOL) SYN_TRY(syn_check_number(inputs[i], dtype));
    numbers[i] = syn_number_as(inputs[i], dtype, &elements[i]);
    call.operands[i + 1] = &numbers[i];
  }
  if (out->is_number && out->base) {
    ((syn_recorder *)out->base)->record(out->base, &call, typing->result);
    return SYN_OK;
  }
  SYN_TRY(syn_open_result(out, &shape, typing->result, &target));
  if (!typing->kernel)
    return syn_close_result(syn_copy_overlapping(&target, call.operands[1]), &target, out);
  if (out->base) return syn_map(&call);
  syn_map_apart(&call);
  *out = target;
  return SYN_OK;
}

// fp32 cannot hold every 32-bit integer, nor a number such as 0.1. With either, an op that has no
// float tensor computes in fp64 and rounds once. So does any comparison with such integers, where
// no result dtype is at stake.
static bool needs_fp64(const syn_tensor *const *inputs, int count, unsigned rules) {
  bool has_wide_integer = false, has_wide_number = false, has_float = false;
  for (int i = 0; i < count; i++) {
    if (inputs[i]->is_number)
      has_wide_number |= syn_is_complex(inputs[i]->dtype) ||
                         (float)syn_number_value(inputs[i]) != syn_number_value(inputs[i]);
    else if (syn_is_inexact(inputs[i]->dtype))
      has_float = true;
    else
      has_wide_integer |= syn_width(inputs[i]->dtype) >= 4;
  }
  if (has_float) return has_wide_integer && rules & SYN_GIVES_BOOL;
  return has_wide_integer || has_wide_number;
}

static syn_status choose_common(unsigned rules, const syn_tensor *const *inputs, int count,
                                syn_dtype *common) {
  *common = SYN_BOOL;
  if (rules & SYN_ON_TRUTH) return SYN_OK;
  SYN_TRY(syn_common_dtype(inputs, count, common));
  if (syn_is_complex(*common)) return SYN_OK;
  if (rules & SYN_NO_BOOL && *common == SYN_BOOL)
    return SYN_FAIL(DTYPE, "not defined for bool; use the logical ops, or convert with to('int8')");
  if (rules & SYN_NO_FLOAT && syn_is_float(*common))
    return SYN_FAIL(DTYPE, "needs integers or bools, not %t; convert with to('int32')", *common);
  if (rules & SYN_BOOL_AS_INT8 && *common == SYN_BOOL) *common = SYN_INT8;
  if (rules & SYN_GIVES_FLOAT && !syn_is_float(*common)) *common = SYN_FP32;
  return SYN_OK;
}

static syn_dtype result_of(unsigned rules, syn_dtype dtype) {
  return rules & SYN_GIVES_BOOL ? SYN_BOOL : rules & SYN_GIVES_REAL ? syn_real_dtype(dtype) : dtype;
}

syn_status syn_apply(const syn_elementwise *op, const syn_tensor *const *inputs, int count,
                     syn_tensor *out) {
  syn_status status;
  if (syn_apply_if_small(op, inputs, count, out, &status)) return status;
  const unsigned rules = op->rules;
  syn_dtype common;
  SYN_TRY(choose_common(rules, inputs, count, &common));
  if (syn_is_complex(common) && !op->kernels[common])
    return SYN_FAIL(DTYPE, "not defined for %t; take abs(), or the real or imaginary part, first",
                    common);
  syn_dtype lanes = op->kernels[common] ? common : syn_lane_dtype(common), numbers = common;
  if (syn_real_dtype(lanes) == SYN_FP32 && needs_fp64(inputs, count, rules))
    lanes = numbers = lanes == SYN_FP32 ? SYN_FP64 : SYN_COMPLEX128;
  if (!op->kernels[lanes] && !(rules & SYN_KEEPS_INTEGERS)) lanes = SYN_INT32;
  const syn_typing typing = {op->kernels[lanes],
                             result_of(rules, common),
                             result_of(rules, lanes),
                             numbers,
                             {lanes, lanes, lanes}};
  if (!(rules & (SYN_SWAPPED | SYN_WITH_ITSELF)))
    return syn_apply_typed(&typing, inputs, count, out);
  // Checked in the caller's order, for the message.
  syn_shape shape = syn_shape_of(inputs[0]);
  SYN_TRY(syn_broadcast_into(&shape, inputs[count - 1]->shape, inputs[count - 1]->rank));
  return syn_apply_typed(&typing, (const syn_tensor *[]){inputs[count - 1], inputs[0]}, 2, out);
}
