// Picking and placing elements by index or by mask. Indices are tensors of any integer dtype; they
// count from the end if negative, and all are checked before anything is written.
#ifndef SYNOR_INDEX_H
#define SYNOR_INDEX_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Picks along `axis`, which the shape of `indices` replaces.
syn_status syn_take(const syn_tensor *a, const syn_tensor *indices, int32_t axis, syn_tensor *out);
// Checks `indices` against `axis` of `a`, whose elements it does not read. Gives them as int32
// from 0 up.
syn_status syn_resolve_indices(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                               syn_tensor *out);
// The same for the indices of syn_gather. Gives the place of each element that it would pick, in
// elements from the first of `a`.
syn_status syn_resolve_places(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                              syn_tensor *out);
// A copy of `a` with slice i of `source` added to slice indices[i]. `source` broadcasts.
syn_status syn_index_add(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                         int32_t axis, syn_tensor *out);

// As in PyTorch, `indices` has the rank of `a` and is no larger on the other axes. For axis 0,
// out[i][j] = a[indices[i][j]][j].
syn_status syn_gather(const syn_tensor *a, const syn_tensor *indices, int32_t axis,
                      syn_tensor *out);
// A copy of `a` with out[indices[i][j]][j] = source[i][j]; the last write wins. `source` is 0-d or
// at least as large as `indices`, and is cast to the dtype of `a`.
syn_status syn_scatter(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                       int32_t axis, syn_tensor *out);
syn_status syn_scatter_add(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                           int32_t axis, syn_tensor *out);

// The int32 indices of the nonzero elements, as [count, rank].
syn_status syn_nonzero(const syn_tensor *a, syn_tensor *out);
// The elements where `mask` is nonzero, along one axis. The two broadcast together.
syn_status syn_masked_select(const syn_tensor *a, const syn_tensor *mask, syn_tensor *out);
// How often each value of a 1-d tensor occurs, as at least `length` int32 counts.
syn_status syn_bincount(const syn_tensor *a, int32_t length, syn_tensor *out);

SYN_END_DECLS

#endif
