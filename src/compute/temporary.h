// New tensors and scratch space. Every op allocates through here, and so within the size limit.
#pragma once

#include "layout/shape.h"

// A contiguous layout within the limits, with no bytes yet.
syn_status syn_new_layout(const int32_t *sizes, int32_t rank, syn_dtype dtype, syn_tensor *tensor);

// Fails if `bytes` for `tensor` are past the limit of syn_set_size_limit.
syn_status syn_check_size_limit(const syn_tensor *tensor, int32_t bytes);

// Uninitialised and contiguous. On failure `tensor` holds nothing to release.
syn_status syn_new_tensor(const int32_t *sizes, int32_t rank, syn_dtype dtype, syn_tensor *tensor);

// Room for a kernel's own use, under the same limit. All but the small, fixed needs of each thread
// count.
syn_status syn_new_scratch(uint64_t bytes, syn_storage **storage, void **bytes_at);

// The same elements, borrowed: releasing the result does nothing.
syn_tensor syn_borrow(const syn_tensor *tensor);
