#include <synor/parts.h>

#include "base/dtype.h"
#include "modules/numpy/kernels/parts.h"
#include "ops/apply.h"
#include "ops/arguments.h"

syn_status syn_complex(const syn_tensor *re, const syn_tensor *im, syn_tensor *out) {
  SYN_BEGIN("complex", OPERAND(re), OPERAND(im), OUT(out));
  const syn_tensor *const parts[] = {re, im};
  syn_dtype part = SYN_FP32;
  for (int i = 0; i < 2; i++) {
    if (syn_is_complex(parts[i]->dtype))
      return SYN_FAIL(DTYPE, "a part must be real, not %t; use real() or imag()", parts[i]->dtype);
    if (parts[i]->dtype == SYN_FP64 && !parts[i]->is_number) part = SYN_FP64;
  }
  const syn_dtype dtype = syn_complex_dtype(part);
  const syn_typing typing = {syn_join_kernels[dtype], dtype, dtype, part, {part, part}};
  return syn_apply_typed(&typing, parts, 2, out);
}

syn_status syn_conjugate(const syn_tensor *a, syn_tensor *out) {
  SYN_BEGIN("conjugate", TENSOR(a), OUT(out));
  const syn_dtype dtype = a->dtype;
  const syn_typing typing = {syn_conjugate_kernels[dtype], dtype, dtype, dtype, {dtype}};
  return syn_apply_typed(&typing, &a, 1, out);
}
