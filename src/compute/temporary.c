#include "compute/temporary.h"

#include "base/dtype.h"
#include "base/error.h"
#include "base/memory.h"
#include "parallel/parallel.h"
#include <synor/create.h>

static _Thread_local int32_t size_limit = SYN_MAX_SIZE;

void syn_set_size_limit(int32_t bytes) { size_limit = bytes; }

syn_status syn_new_layout(const int32_t *sizes, int32_t rank, syn_dtype dtype, syn_tensor *tensor) {
  int32_t size;
  SYN_TRY(syn_check_dtype(dtype));
  SYN_TRY(syn_checked_size(sizes, rank, &size));
  const int64_t bytes = (int64_t)size * syn_width(dtype);
  if (bytes > SYN_MAX_SIZE)
    return SYN_FAIL(SHAPE,
                    "shape %S of %t takes %l bytes, past the limit of 2 GiB; work on it in parts",
                    sizes, rank, dtype, bytes);
  *tensor = (syn_tensor){.dtype = dtype, .rank = rank};
  for (int i = 0; i < rank; i++) tensor->shape[i] = sizes[i];
  syn_row_major_strides(sizes, rank, tensor->strides);
  return SYN_OK;
}

syn_status syn_check_size_limit(const syn_tensor *tensor, int32_t bytes) {
  if (bytes <= size_limit) return SYN_OK;
  return SYN_FAIL(SHAPE, "shape %T of %t takes %d bytes, past the limit of %d; work on it in parts",
                  tensor, tensor->dtype, bytes, size_limit);
}

// A short way for a tensor that is valid and not empty, as small ops feel the steps of the general
// way.
SYN_INLINE bool describe_ordinary(const int32_t *sizes, int32_t rank, syn_dtype dtype,
                                  syn_tensor *tensor, int32_t *bytes) {
  if ((unsigned)dtype >= SYN_DTYPE_COUNT || (unsigned)rank > SYN_MAX_RANK) return false;
  int64_t total = syn_width(dtype);
  if (total > size_limit) return false;
  for (int i = 0; i < rank; i++) {
    total *= sizes[i];
    if (total <= 0 || total > size_limit) return false;
  }
  *bytes = (int32_t)total;
  *tensor = (syn_tensor){.dtype = dtype, .rank = rank};
  for (int32_t i = rank - 1, stride = 1; i >= 0; stride *= sizes[i--]) {
    tensor->shape[i] = sizes[i];
    tensor->strides[i] = stride;
  }
  return true;
}

syn_status syn_new_tensor(const int32_t *sizes, int32_t rank, syn_dtype dtype, syn_tensor *tensor) {
  tensor->storage = NULL;
  int32_t bytes;
  if (!describe_ordinary(sizes, rank, dtype, tensor, &bytes)) {
    SYN_TRY(syn_new_layout(sizes, rank, dtype, tensor));
    bytes = syn_size(tensor) * (int32_t)syn_width(dtype);
    SYN_TRY(syn_check_size_limit(tensor, bytes));
  }
  return syn_storage_new((uint64_t)bytes, &tensor->storage, &tensor->base);
}

syn_status syn_new_scratch(uint64_t bytes, syn_storage **storage, void **bytes_at) {
  const uint64_t allowance = (uint64_t)syn_worker_count() << 20;
  if (size_limit < SYN_MAX_SIZE && bytes > (uint64_t)size_limit && bytes > allowance)
    return SYN_FAIL(SHAPE,
                    "needs %u bytes of scratch space, past the limit of %d; work on it in parts",
                    bytes, size_limit);
  return syn_storage_new(bytes, storage, bytes_at);
}

syn_tensor syn_retain(const syn_tensor *tensor) {
  syn_storage_retain(tensor->storage);
  return *tensor;
}

syn_tensor syn_borrow(const syn_tensor *tensor) {
  syn_tensor borrowed = *tensor;
  borrowed.storage = NULL;
  return borrowed;
}

void syn_release(syn_tensor *tensor) {
  if (!tensor) return;
  syn_storage_release(tensor->storage);
  *tensor = (syn_tensor){0};
}
