// Ops that JavaScript puts together from others, or reads from its own copy of a layout.
#include <synor/synor.h>

#include "base/dtype.h"
#include "base/storage.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/number.h"

syn_status syn_zeros(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result) {
  return syn_full(shape, rank, SYN_INTEGER(0), dtype, result);
}

syn_status syn_ones(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result) {
  return syn_full(shape, rank, SYN_INTEGER(1), dtype, result);
}

syn_status syn_clone(const syn_tensor *a, syn_tensor *out) {
  SYN_BEGIN("clone", TENSOR(a));
  return syn_cast(a, a->dtype, out);
}

syn_status syn_contiguous(const syn_tensor *a, syn_tensor *result) {
  SYN_BEGIN("contiguous", TENSOR(a), RESULT(result));
  if (!syn_is_contiguous(a)) return syn_copy_as(a, a->dtype, result);
  *result = syn_retain(a);
  return SYN_OK;
}

syn_status syn_reshape(const syn_tensor *a, const int32_t *shape, int32_t rank, syn_tensor *view) {
  SYN_BEGIN("reshape", TENSOR(a));
  bool needs_copy;
  SYN_TRY(syn_reshape_view(a, shape, rank, view, &needs_copy));
  if (!needs_copy) return SYN_OK;
  syn_tensor copy;
  SYN_TRY(syn_copy_as(a, a->dtype, &copy));
  const syn_status status = syn_reshape_view(&copy, shape, rank, view, &needs_copy);
  syn_release(&copy);
  return status;
}

syn_status syn_flatten(const syn_tensor *a, syn_tensor *view) {
  return syn_reshape(a, SYN_LIST(-1), view);
}

syn_status syn_as_strided(const syn_tensor *a, const int32_t *shape, const int32_t *strides,
                          int32_t rank, int32_t offset, syn_tensor *view) {
  SYN_BEGIN("as_strided", TENSOR(a));
  if (!a->storage)
    return SYN_FAIL(ARGUMENT, "the tensor has no storage; use syn_as_strided_within");
  const size_t capacity = a->storage->capacity / syn_dtype_size(a->dtype);
  return syn_as_strided_within(a, (int32_t)capacity, shape, strides, rank, offset, view);
}

static syn_status find_element(const syn_tensor *a, const int32_t *index, int32_t count,
                               syn_dtype dtype, char **element) {
  SYN_TRY(syn_check_dtype(dtype));
  if (count != a->rank)
    return SYN_FAIL(INDEX, "shape %T needs %d indices, not %d", a, a->rank, count);
  for (int i = 0; i < count; i++)
    if (index[i] < 0 || index[i] >= a->shape[i])
      return SYN_FAIL(INDEX, "index %S is out of range for shape %T", index, count, a);
  *element = syn_data(a);
  for (int i = 0; i < count; i++)
    *element += (ptrdiff_t)index[i] * a->strides[i] * syn_width(a->dtype);
  return SYN_OK;
}

// Through a copy, as the caller's value may be unaligned, or be the element itself.
static syn_status convert_element(void *target, syn_dtype to, const void *source, syn_dtype from) {
  SYN_TRY(syn_check_cast(from, to));
  syn_element given = {0}, converted;
  memcpy(&given, source, syn_dtype_size(from));
  syn_convert_elements(&converted, to, &given, from, 1);
  memcpy(target, &converted, syn_dtype_size(to));
  return SYN_OK;
}

syn_status syn_get(const syn_tensor *a, const int32_t *index, int32_t count, syn_dtype dtype,
                   void *value) {
  SYN_BEGIN("get", TENSOR(a), ARRAY(index, count), POINTER(value));
  char *element;
  SYN_TRY(find_element(a, index, count, dtype, &element));
  return convert_element(value, dtype, element, a->dtype);
}

syn_status syn_set(const syn_tensor *target, const int32_t *index, int32_t count, syn_dtype dtype,
                   const void *value) {
  SYN_BEGIN("set", TARGET(target), ARRAY(index, count), POINTER(value));
  char *element;
  SYN_TRY(find_element(target, index, count, dtype, &element));
  return convert_element(element, target->dtype, value, dtype);
}
