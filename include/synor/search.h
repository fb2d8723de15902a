// Searching among values, and indexing several axes at once.
#ifndef SYNOR_SEARCH_H
#define SYNOR_SEARCH_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// For each of `values`, the int32 count of the elements of `sorted` that are below it or, with
// `is_right`, not above it. `sorted` is 1-d and in the order of syn_sort, unless `sorter` gives the
// indices that sort it; else that is NULL. Integers meet floats as fp64.
syn_status syn_searchsorted(const syn_tensor *sorted, const syn_tensor *values, bool is_right,
                            const syn_tensor *sorter, syn_tensor *out);

// Whether each of `values` equals some element of `set`, which has any shape and order. NaN equals
// nothing. Integers meet floats as fp64.
syn_status syn_isin(const syn_tensor *values, const syn_tensor *set, syn_tensor *out);

// Numbers the distinct values of a 1-d tensor by hashing, in the order in which they first come;
// all NaNs are one value. Makes each element's int32 label, and each label's first position. Both
// are empty if it gives up: past `most` values, which is at most 65535, or if too many hashes
// collide.
syn_status syn_factorize(const syn_tensor *a, int32_t most, syn_tensor *labels, syn_tensor *firsts);

// NumPy's advanced indexing. Each of the `count` tensors of `indices` indexes the axis at the same
// position in `axes`, and they broadcast together. The selection has the other axes of `a`, with
// that common shape inserted after the first `position` of them.
syn_status syn_index_get(const syn_tensor *a, const syn_tensor *const *indices, const int32_t *axes,
                         int32_t count, int32_t position, syn_tensor *out);
// Broadcasts and casts `source` into that selection, however the two overlap. The last of repeated
// indices wins, and a failure changes nothing.
syn_status syn_index_put(const syn_tensor *target, const syn_tensor *const *indices,
                         const int32_t *axes, int32_t count, int32_t position,
                         const syn_tensor *source);
// The int32 place of each element of that selection, in elements from the first of `a`, whose own
// elements it does not read.
syn_status syn_index_places(const syn_tensor *a, const syn_tensor *const *indices,
                            const int32_t *axes, int32_t count, int32_t position, syn_tensor *out);

SYN_END_DECLS

#endif
