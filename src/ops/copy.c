#include <synor/copy.h>

#include "base/dtype.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/number.h"
#include "ops/result.h"

syn_status syn_cast(const syn_tensor *a, syn_dtype dtype, syn_tensor *out) {
  SYN_BEGIN("cast", TENSOR(a), OUT(out));
  SYN_TRY(syn_check_dtype(dtype));
  SYN_TRY(syn_check_cast(a->dtype, dtype));
  const syn_shape shape = syn_shape_of(a);
  syn_tensor target;
  SYN_TRY(syn_open_result(out, &shape, dtype, &target));
  return syn_close_result(syn_copy_overlapping(&target, a), &target, out);
}

syn_status syn_assign(const syn_tensor *target, const syn_tensor *source) {
  SYN_BEGIN("assign", TARGET(target), OPERAND(source));
  const syn_shape shape = syn_shape_of(target);
  SYN_TRY(syn_check_out(target, &shape, target->dtype));
  SYN_TRY(syn_check_cast(source->dtype, target->dtype));
  if (source->is_number) {
    if (target->dtype != SYN_BOOL) SYN_TRY(syn_check_number(source, target->dtype));
    syn_element element;
    const syn_tensor value = syn_number_as(source, target->dtype, &element);
    syn_copy_into(target, &value);
    return SYN_OK;
  }
  // As in NumPy, the source may have extra leading axes of size 1.
  syn_tensor trimmed = *source;
  while (trimmed.rank > target->rank && trimmed.shape[0] == 1) syn_remove_axis(&trimmed, 0);
  SYN_TRY(syn_check_broadcasts_to(&trimmed, target));
  return syn_copy_overlapping(target, &trimmed);
}

static syn_status check_conversion(syn_dtype from, syn_dtype to, size_t count) {
  SYN_TRY(syn_check_dtype(from));
  SYN_TRY(syn_check_dtype(to));
  SYN_TRY(syn_check_cast(from, to));
  if (count <= (size_t)(SYN_MAX_SIZE / syn_max(syn_width(from), syn_width(to)))) return SYN_OK;
  return SYN_FAIL(SHAPE, "%u elements are past the limit of 2 GiB", (uint64_t)count);
}

syn_status syn_convert(const void *source, syn_dtype from, void *target, syn_dtype to,
                       size_t count) {
  SYN_BEGIN("convert", ARRAY(source, count > 0), ARRAY(target, count > 0));
  SYN_TRY(check_conversion(from, to, count));
  syn_convert_elements(target, to, source, from, (ptrdiff_t)count);
  return SYN_OK;
}

syn_status syn_check_fits(const void *source, syn_dtype from, syn_dtype to, size_t count) {
  SYN_BEGIN("check_fits", ARRAY(source, count > 0));
  SYN_TRY(check_conversion(from, to, count));
  return to == SYN_BOOL ? SYN_OK : syn_check_numbers(source, from, to, (ptrdiff_t)count);
}
