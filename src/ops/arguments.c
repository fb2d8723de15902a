#include "ops/arguments.h"

#include "base/dtype.h"
#include "base/storage.h"
#include "layout/strides.h"

static syn_status check_number(const char *name, const syn_tensor *number) {
  const syn_dtype dtype = number->dtype;
  if (!number->rank && !number->offset && syn_width(syn_real_dtype(dtype)) == 8) return SYN_OK;
  return SYN_FAIL(
      DTYPE, "%s is a plain number of %t; give a double, an int64_t, a uint64_t or two doubles",
      name, dtype);
}

static syn_status check_bytes(const char *name, const syn_tensor *tensor) {
  const ptrdiff_t width = syn_width(tensor->dtype);
  const size_t alignment = (size_t)syn_width(syn_real_dtype(tensor->dtype));
  if (!tensor->base) return SYN_FAIL(ARGUMENT, "%s has no elements: was it released?", name);
  if ((uintptr_t)tensor->base % alignment)
    return SYN_FAIL(ARGUMENT,
                    "%s is not aligned to the %d bytes of %t; copy it with syn_from_bytes", name,
                    (int)alignment, tensor->dtype);
  if (!syn_size(tensor)) return SYN_OK;
  const syn_reach reach = syn_reach_of(tensor);
  const syn_storage *storage = tensor->storage;
  const int64_t limit = (storage ? (int64_t)storage->capacity : SYN_MAX_SIZE) / width;
  if (reach.first >= 0 && reach.last < limit && (!storage || tensor->base == storage->data))
    return SYN_OK;
  return SYN_FAIL(INDEX, "%s reaches elements %l to %l from its base, outside its storage of %l",
                  name, reach.first, reach.last, limit);
}

static syn_status check_tensor(const char *name, const syn_tensor *tensor, syn_role role) {
  SYN_TRY(syn_check_dtype(tensor->dtype));
  SYN_TRY(syn_checked_size(tensor->shape, tensor->rank, &(int32_t){0}));
  if (role != SYN_ROLE_OPERAND && (role == SYN_ROLE_NUMBER) != (tensor->is_number != 0))
    return SYN_FAIL(ARGUMENT, "%s must be a %s", name,
                    tensor->is_number ? "tensor, not a plain number; see syn_from_scalar"
                                      : "plain number; see syn_number");
  if (tensor->is_number) SYN_TRY(check_number(name, tensor));
  if (role >= SYN_ROLE_TARGET && tensor->storage && tensor->storage->is_read_only)
    return SYN_FAIL(ARGUMENT, "%s is read-only; write to a syn_clone instead", name);
  return role == SYN_ROLE_LAYOUT && !tensor->base ? SYN_OK : check_bytes(name, tensor);
}

// Overwriting another argument would lose its reference. An `out` may be an input, though.
static syn_status check_apart(const syn_argument *argument, const syn_argument *earlier) {
  for (; earlier != argument; earlier++) {
    const bool clashes = argument->role == SYN_ROLE_RESULT || earlier->role == SYN_ROLE_OUT;
    if (clashes && earlier->pointer == argument->pointer)
      return SYN_FAIL(ARGUMENT, "%s must not be the same variable as %s", argument->name,
                      earlier->name);
  }
  return SYN_OK;
}

static syn_status check_argument(const syn_argument *argument, const syn_argument *first) {
  const syn_role role = argument->role;
  if (argument->count < 0)
    return SYN_FAIL(ARGUMENT, "%s cannot have %d entries", argument->name, argument->count);
  if (!argument->pointer)
    return argument->count ? SYN_FAIL(ARGUMENT, "%s is NULL", argument->name) : SYN_OK;
  if (role >= SYN_ROLE_OUT) SYN_TRY(check_apart(argument, first));
  if (role == SYN_ROLE_ARRAY || role == SYN_ROLE_RESULT) return SYN_OK;
  const syn_tensor *tensor = argument->pointer;
  return role == SYN_ROLE_OUT && !tensor->base ? SYN_OK
                                               : check_tensor(argument->name, tensor, role);
}

syn_status syn_check_arguments(const syn_argument *arguments, size_t count) {
  for (size_t i = 0; i < count; i++) SYN_TRY(check_argument(&arguments[i], arguments));
  return SYN_OK;
}
