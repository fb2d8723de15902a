// Puts chosen ranks of a line in their sorted places, in time linear in its length.
#pragma once

#include "modules/numpy/kernels/selection.h"
#include <synor/tensor.h>

// `ranks` do not fall, and are below `length`.
void syn_select_keys(char *keys, ptrdiff_t length, ptrdiff_t size, const int32_t *ranks,
                     ptrdiff_t count);

// The same, but gives the indices that the keys would come from. `items` has room for `length`.
void syn_select_indices(int32_t *indices, int64_t *items, const char *keys, ptrdiff_t length,
                        ptrdiff_t size, const int32_t *ranks, ptrdiff_t count);

// The lines of a tensor, one after another, and as much room for their keys.
typedef struct syn_key_lines {
  syn_tensor keys; // in the elements' dtype, widened to at least 4 bytes
  const char *elements;
  ptrdiff_t count, length, size;
  ptrdiff_t batch; // how many lines make one task
} syn_key_lines;

// A line runs over the axes in `mask`, which become the last. `a` is not empty. Release `keys`.
syn_status syn_open_key_lines(const syn_tensor *a, unsigned mask, syn_key_lines *lines);
