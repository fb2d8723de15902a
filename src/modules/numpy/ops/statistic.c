#include "modules/numpy/ops/statistic.h"

#include "ops/arguments.h"

syn_status syn_check_real_sample(const syn_tensor *a) {
  if (!a || !syn_is_complex(a->dtype)) return SYN_OK;
  return SYN_FAIL(DTYPE, "needs real numbers, not %t; take abs, real or imag first", a->dtype);
}

syn_status syn_append_reduced(const syn_tensor *a, const syn_reduce_options *options,
                              unsigned *mask, syn_shape *shape) {
  const syn_reduce_options how = options ? *options : (syn_reduce_options){0};
  SYN_EXPECT(AXES(how.axes, how.axis_count));
  SYN_TRY(syn_check_real_sample(a));
  SYN_TRY(syn_axis_mask(how.axes, how.axis_count, a->rank, mask));
  for (int i = 0; i < a->rank; i++) {
    const bool is_reduced = *mask >> i & 1;
    if (is_reduced && !how.keep_dims) continue;
    SYN_TRY(syn_check_rank(shape->rank + 1));
    shape->sizes[shape->rank++] = is_reduced ? 1 : a->shape[i];
  }
  return SYN_OK;
}
