#include <synor/copy.h>

#include "base/dtype.h"
#include "kernels/compare.h"
#include "kernels/saturate.h"
#include "ops/apply.h"
#include "ops/arguments.h"

syn_status syn_cast_saturating(const syn_tensor *a, syn_dtype dtype, syn_tensor *out) {
  SYN_BEGIN("cast_saturating", TENSOR(a), OUT(out));
  SYN_TRY(syn_check_dtype(dtype));
  if (!syn_is_signed(dtype) && !syn_is_unsigned(dtype))
    return SYN_FAIL(DTYPE, "can saturate only to an integer dtype, not %t; use clamp()", dtype);
  SYN_TRY(syn_check_cast(a->dtype, dtype));
  int64_t lowest = syn_lowest(dtype);
  uint64_t highest = syn_highest(dtype);
  syn_map_kernel *kernel;
  syn_dtype lanes;
  if (!syn_is_float(a->dtype)) {
    if (lowest < syn_lowest(a->dtype)) lowest = syn_lowest(a->dtype);
    if (highest > syn_highest(a->dtype)) highest = syn_highest(a->dtype);
    lanes = syn_clamp_kernels[a->dtype] ? a->dtype : SYN_INT32;
    kernel = syn_clamp_kernels[lanes];
  } else if (syn_width(dtype) < 8) {
    // fp32 cannot hold the highest 32-bit integers.
    lanes = syn_width(dtype) == 4 ? SYN_FP64 : syn_lane_dtype(a->dtype);
    kernel = syn_round_within_kernels[lanes];
  } else {
    const syn_typing wide = {syn_saturate_64_kernels[dtype], dtype, dtype, SYN_FP64, {SYN_FP64}};
    return syn_apply_typed(&wide, &a, 1, out);
  }
  const syn_tensor low = syn_number(&lowest, SYN_INT64), high = syn_number(&highest, SYN_UINT64);
  const syn_typing typing = {kernel, dtype, lanes, lanes, {lanes, lanes, lanes}};
  return syn_apply_typed(&typing, (const syn_tensor *[]){a, &low, &high}, 3, out);
}
