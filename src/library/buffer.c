#include <synor/buffer.h>

#include "base/dtype.h"
#include "base/storage.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "library/layout.h"
#include "ops/arguments.h"
#include "ops/number.h"

syn_status syn_wrap(void *data, size_t bytes, syn_dtype dtype, const syn_layout *layout,
                    syn_deleter *deleter, void *context, syn_tensor *result) {
  SYN_BEGIN("wrap", ARRAY(data, bytes > 0), POINTER(layout), RESULT(result));
  syn_tensor tensor;
  size_t span;
  SYN_TRY(syn_read_layout(layout, dtype, &tensor, &span));
  const size_t width = syn_dtype_size(dtype);
  if (bytes < span * width)
    return SYN_FAIL(SHAPE, "shape %T of %t needs %u bytes, but the buffer has %u", &tensor, dtype,
                    (uint64_t)(span * width), (uint64_t)bytes);
  const size_t alignment = syn_dtype_size(syn_real_dtype(dtype));
  if ((uintptr_t)data % alignment)
    return SYN_FAIL(ARGUMENT,
                    "data is not aligned to the %d bytes of %t; copy it with syn_from_bytes",
                    (int)alignment, dtype);
  SYN_TRY(syn_attach_storage(&tensor, 0, layout));
  syn_storage *storage = tensor.storage;
  // A tensor's base is never NULL, even with no elements.
  if (data) tensor.base = storage->data = data;
  storage->capacity = bytes < SYN_MAX_SIZE ? bytes : SYN_MAX_SIZE;
  storage->wrapped = data;
  storage->deleter = deleter;
  storage->context = context;
  *result = tensor;
  return SYN_OK;
}

syn_status syn_wrap_const(const void *data, size_t bytes, syn_dtype dtype, const syn_layout *layout,
                          syn_deleter *deleter, void *context, syn_tensor *result) {
  SYN_TRY(syn_wrap((void *)data, bytes, dtype, layout, deleter, context, result));
  result->storage->is_read_only = true;
  return SYN_OK;
}

syn_status syn_from_layout(syn_dtype dtype, const syn_layout *layout, syn_tensor *result) {
  SYN_BEGIN("from_layout", POINTER(layout), RESULT(result));
  syn_tensor tensor;
  size_t span;
  SYN_TRY(syn_read_layout(layout, dtype, &tensor, &span));
  SYN_TRY(syn_attach_storage(&tensor, span * syn_dtype_size(dtype), layout));
  memset(tensor.base, 0, tensor.storage->capacity);
  *result = tensor;
  return SYN_OK;
}

bool syn_can_cast(syn_dtype from, syn_dtype to) {
  if (!syn_dtype_size(from) || !syn_dtype_size(to)) return false;
  if (syn_is_complex(from) || syn_is_complex(to)) return syn_is_complex(to);
  return to == SYN_BOOL ? from == SYN_BOOL : syn_is_float(to) || !syn_is_float(from);
}

// A bool's or an int4's byte could hold a value that the dtype does not.
static syn_status convert_checked(char *target, syn_dtype to, const char *source, syn_dtype from,
                                  ptrdiff_t count) {
  enum { CHUNK = 512 };
  const syn_dtype stored = syn_width(from) == 1 ? syn_lane_dtype(from) : from;
  syn_element aligned[CHUNK];
  for (ptrdiff_t done = 0, part; done < count; done += part) {
    part = syn_min(CHUNK, count - done);
    memcpy(aligned, source + done * syn_width(from), (size_t)(part * syn_width(from)));
    if (stored != from) SYN_TRY(syn_check_numbers(aligned, stored, from, part));
    if (from != to) SYN_TRY(syn_check_numbers(aligned, stored, to, part));
    syn_convert_elements(target + done * syn_width(to), to, aligned, from, part);
  }
  return SYN_OK;
}

static syn_status copy_in(const void *values, size_t length, bool counts_bytes, syn_dtype from,
                          syn_dtype to, const syn_layout *layout, syn_tensor *result) {
  syn_tensor tensor;
  size_t span;
  SYN_TRY(syn_check_dtype(from));
  SYN_TRY(syn_read_layout(layout, to, &tensor, &span));
  SYN_TRY(syn_check_cast(from, to));
  if (!syn_can_cast(from, to))
    return SYN_FAIL(DTYPE, "will not cast %t to %t; make a tensor of %t and use syn_cast", from, to,
                    from);
  const uint64_t needed = (uint64_t)span * (counts_bytes ? syn_dtype_size(from) : 1);
  if (length != needed)
    return SYN_FAIL(SHAPE, "shape %T of %t needs %u %s, but %u were given", &tensor, from, needed,
                    counts_bytes ? "bytes" : "values", (uint64_t)length);
  SYN_TRY(syn_attach_storage(&tensor, span * syn_dtype_size(to), layout));
  const syn_status status = convert_checked(tensor.base, to, values, from, (ptrdiff_t)span);
  if (status == SYN_OK)
    *result = tensor;
  else
    syn_release(&tensor);
  return status;
}

syn_status syn_from_array(const void *values, size_t count, syn_dtype from, syn_dtype to,
                          const syn_layout *layout, syn_tensor *result) {
  SYN_BEGIN("from_array", ARRAY(values, count > 0), POINTER(layout), RESULT(result));
  return copy_in(values, count, false, from, to, layout, result);
}

syn_status syn_from_scalar(const void *value, syn_dtype from, syn_dtype to, syn_tensor *result) {
  SYN_BEGIN("from_scalar", POINTER(value), RESULT(result));
  return copy_in(value, 1, false, from, to, &(syn_layout){0}, result);
}

syn_status syn_from_bytes(const void *bytes, size_t length, syn_dtype from, syn_dtype to,
                          const syn_layout *layout, syn_tensor *result) {
  SYN_BEGIN("from_bytes", ARRAY(bytes, length > 0), POINTER(layout), RESULT(result));
  return copy_in(bytes, length, true, from, to, layout, result);
}

syn_status syn_to_array(const syn_tensor *a, syn_dtype to, void *values, size_t count) {
  SYN_BEGIN("to_array", TENSOR(a), ARRAY(values, count > 0));
  syn_tensor array;
  SYN_TRY(syn_new_layout(a->shape, a->rank, to, &array));
  SYN_TRY(syn_check_cast(a->dtype, to));
  if (count != (size_t)syn_size(a))
    return SYN_FAIL(SHAPE, "shape %T has %d elements, but there is room for %u", a, syn_size(a),
                    (uint64_t)count);
  if (!count) return SYN_OK;
  array.base = values;
  SYN_EXPECT({"values", &array, SYN_ROLE_TARGET, 1});
  return syn_copy_overlapping(&array, a);
}
