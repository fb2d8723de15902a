// Resizing along one axis, as a sparse matrix: each new row is a weighted sum of a few old ones.
#pragma once

#include <synor/nn.h>

typedef struct syn_filter {
  syn_resampling mode;
  bool antialias, align_corners;
  bool is_transposed; // the gradient's matrix, of resizing from the target's size to the source's
} syn_filter;

// Both are contiguous fp32 of rank 4, are not empty, and differ only in the size of axis 2.
syn_status syn_resample_rows(const syn_filter *filter, const syn_tensor *source,
                             const syn_tensor *target);

// PyTorch finds the nearest in fp32, and a pixel's edge can fall either way.
static inline float syn_nearest_place(int32_t pixel, int32_t from, int32_t to) {
  return (float)pixel * ((float)from / (float)to);
}
