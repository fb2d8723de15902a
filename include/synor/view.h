// Views: tensors that share another's storage. Release each one; `view` must not be `a`.
#ifndef SYNOR_VIEW_H
#define SYNOR_VIEW_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

typedef enum syn_slice_kind {
  SYN_SLICE_INDEX,    // picks `start` and drops the axis
  SYN_SLICE_RANGE,    // start:stop:step
  SYN_SLICE_ELLIPSIS, // stands for the axes that no other spec names
  SYN_SLICE_NEW_AXIS,
} syn_slice_kind;

// Leaves out a range's start or stop.
#define SYN_SLICE_OPEN (-2147483647 - 1)

typedef struct syn_slice_spec {
  syn_slice_kind kind;
  int32_t start, stop, step;
} syn_slice_spec;

// NumPy's basic indexing.
syn_status syn_slice(const syn_tensor *a, const syn_slice_spec *specs, int32_t count,
                     syn_tensor *view);

// Reorders the axes. NULL `axes` reverses them.
syn_status syn_permute(const syn_tensor *a, const int32_t *axes, int32_t count, syn_tensor *view);

// Swaps two axes.
syn_status syn_transpose(const syn_tensor *a, int32_t first, int32_t second, syn_tensor *view);

// The same elements in a new shape, which may hold one -1. Copies only where strides cannot express
// it.
syn_status syn_reshape(const syn_tensor *a, const int32_t *shape, int32_t rank, syn_tensor *view);
syn_status syn_flatten(const syn_tensor *a, syn_tensor *view);

// As syn_reshape, but in place of copying it sets `*needs_copy` and leaves `view` alone.
syn_status syn_reshape_view(const syn_tensor *a, const int32_t *shape, int32_t rank,
                            syn_tensor *view, bool *needs_copy);

// Drops the listed axes, which must have size 1. NULL `axes` drops all such axes.
syn_status syn_squeeze(const syn_tensor *a, const int32_t *axes, int32_t count, syn_tensor *view);

// Inserts an axis of size 1.
syn_status syn_unsqueeze(const syn_tensor *a, int32_t axis, syn_tensor *view);

// Reverses the listed axes. NULL `axes` reverses all.
syn_status syn_flip(const syn_tensor *a, const int32_t *axes, int32_t count, syn_tensor *view);

// Broadcasts to `shape`, in which -1 keeps a size.
syn_status syn_expand(const syn_tensor *a, const int32_t *shape, int32_t rank, syn_tensor *view);

// Sliding windows along `axis`. The window is a new last axis.
syn_status syn_unfold(const syn_tensor *a, int32_t axis, int32_t size, int32_t step,
                      syn_tensor *view);

// Cuts `axis` into `count` parts, of the given sizes or, if `sizes` is NULL, of equal size.
// NULL `views` only checks the arguments.
syn_status syn_split(const syn_tensor *a, const int32_t *sizes, int32_t count, int32_t axis,
                     syn_tensor *views);

// The real or the imaginary parts of complex numbers, as fp32 or fp64. A real tensor is its own
// real part, and has no imaginary part to view.
syn_status syn_real_view(const syn_tensor *a, syn_tensor *view);
syn_status syn_imag_view(const syn_tensor *a, syn_tensor *view);

// Any layout within the storage. `offset` counts from the tensor's first element.
syn_status syn_as_strided(const syn_tensor *a, const int32_t *shape, const int32_t *strides,
                          int32_t rank, int32_t offset, syn_tensor *view);

// The same within the first `capacity` elements from `base`, for a tensor that has no storage.
syn_status syn_as_strided_within(const syn_tensor *a, int32_t capacity, const int32_t *shape,
                                 const int32_t *strides, int32_t rank, int32_t offset,
                                 syn_tensor *view);

SYN_END_DECLS

#endif
