#include <synor/functions.h>

#include "base/dtype.h"
#include "modules/numpy/kernels/complex.h"
#include "modules/numpy/kernels/float_bits.h"
#include "modules/numpy/kernels/real_functions.h"
#include "ops/apply.h"
#include "ops/arguments.h"
#include "ops/number.h"

#define REAL(name) [SYN_FP32] = syn_##name##_f32_kernel, [SYN_FP64] = syn_##name##_f64_kernel
#define REAL_AND_COMPLEX(name) REAL(name), SYN_COMPLEXES(name)
#define REAL_AND_HALVES(name)                                                                      \
  REAL(name), [SYN_FP16] = syn_##name##_f16_kernel, [SYN_BF16] = syn_##name##_bf16_kernel
#define ROW(name, rules, kernels)                                                                  \
  {#name, (syn_kernel_table){kernels(name)}, SYN_GIVES_FLOAT | (rules)}

static const syn_elementwise unary[] = {
    [SYN_FUNCTION_LOG10] = ROW(log10, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_EXP2] = ROW(exp2, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_CBRT] = ROW(cbrt, 0, REAL),
    [SYN_FUNCTION_SINH] = ROW(sinh, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_COSH] = ROW(cosh, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ASIN] = ROW(asin, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ACOS] = ROW(acos, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ATAN] = ROW(atan, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ASINH] = ROW(asinh, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ACOSH] = ROW(acosh, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ATANH] = ROW(atanh, 0, REAL_AND_COMPLEX),
    [SYN_FUNCTION_ERFC] = ROW(erfc, 0, REAL),
    [SYN_FUNCTION_SINC] = ROW(sinc, 0, REAL),
    [SYN_FUNCTION_DEG2RAD] = ROW(deg2rad, 0, REAL),
    [SYN_FUNCTION_RAD2DEG] = ROW(rad2deg, 0, REAL),
    [SYN_FUNCTION_SIGNBIT] = ROW(signbit, SYN_GIVES_BOOL, REAL),
    [SYN_FUNCTION_IS_INF] = ROW(is_inf, SYN_GIVES_BOOL, REAL_AND_COMPLEX),
};

static const syn_elementwise binary[] = {
    [SYN_FUNCTION_HYPOT] = ROW(hypot, 0, REAL),
    [SYN_FUNCTION_LOGADDEXP] = ROW(logaddexp, 0, REAL),
    [SYN_FUNCTION_COPYSIGN] = ROW(copysign, 0, REAL),
    [SYN_FUNCTION_NEXTAFTER] = ROW(nextafter, 0, REAL_AND_HALVES),
};

static syn_status begin(const syn_elementwise *table, size_t count, unsigned which) {
  syn_begin(which < count ? table[which].name : "evaluate");
  return which < count ? SYN_OK : SYN_FAIL(ARGUMENT, "unknown function");
}

syn_status syn_evaluate_unary(syn_unary_function which, const syn_tensor *a, syn_tensor *out) {
  SYN_TRY(begin(unary, SYN_COUNT(unary), which));
  SYN_EXPECT(OPERAND(a), OUT(out));
  return syn_apply(&unary[which], &a, 1, out);
}

// Wide integers usually compute in fp64, where the step would be too small for the result.
static syn_status step(const syn_tensor *const *inputs, syn_tensor *out) {
  const syn_elementwise *op = &binary[SYN_FUNCTION_NEXTAFTER];
  syn_dtype dtype;
  SYN_TRY(syn_common_dtype(inputs, 2, &dtype));
  if (syn_is_complex(dtype)) return syn_apply(op, inputs, 2, out);
  if (!syn_is_float(dtype)) dtype = SYN_FP32;
  const syn_typing typing = {op->kernels[dtype], dtype, dtype, dtype, {dtype, dtype}};
  return syn_apply_typed(&typing, inputs, 2, out);
}

syn_status syn_evaluate_binary(syn_binary_function which, const syn_tensor *a, const syn_tensor *b,
                               syn_tensor *out) {
  SYN_TRY(begin(binary, SYN_COUNT(binary), which));
  SYN_EXPECT(OPERAND(a), OPERAND(b), OUT(out));
  const syn_tensor *inputs[] = {a, b};
  if (which == SYN_FUNCTION_NEXTAFTER) return step(inputs, out);
  return syn_apply(&binary[which], inputs, 2, out);
}
