// Sharing tensors through DLPack, with no copy. It works with or without DLPack's own header.
#ifndef SYNOR_DLPACK_H
#define SYNOR_DLPACK_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

struct DLManagedTensorVersioned;

// On success the tensor owns `managed`, and its last release calls the deleter. On failure you
// still own it. Takes DLPack 1.x tensors in CPU memory, and honours their read-only flag.
syn_status syn_from_dlpack(struct DLManagedTensorVersioned *managed, syn_tensor *result);

// `*managed` holds a reference of its own, until its deleter is called. DLPack has no int4 that
// takes a byte, and a tensor without storage cannot be kept alive, so both are refused.
syn_status syn_to_dlpack(const syn_tensor *a, struct DLManagedTensorVersioned **managed);

// As syn_to_dlpack, for a consumer such as PyTorch, which aborts on a negative stride and ignores
// the read-only flag. A tensor with either is exported as a copy, with DLPack's is-copied flag.
syn_status syn_to_dlpack_writable(const syn_tensor *a, struct DLManagedTensorVersioned **managed);

SYN_END_DECLS

#endif
