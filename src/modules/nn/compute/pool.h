// Pooling of 2x2 squares that do not overlap, the usual case. The backward kernels share its
// steps.
#pragma once

#include "kernels/floats.h"
#include <string.h>
#include <synor/nn.h>

// `sizes` is the result's shape. A step takes two pairs of squares, which may be the same pair.
static inline bool syn_has_squares(const syn_pool_options *options, const int32_t *sizes) {
  static const syn_pool_options squares = {{2, 2}, {2, 2}};
  return sizes[3] >= 2 && !memcmp(options, &squares, sizeof squares);
}

// The four pixels, in row-major order, of the pairs of squares that start at `first` and `second`.
SYN_INLINE void syn_load_squares(const float *first, const float *second, ptrdiff_t width,
                                 v128_t pixels[4]) {
  SYN_UNROLL for (ptrdiff_t row = 0; row < 2; row++) {
    const v128_t low = wasm_v128_load(first + row * width),
                 high = wasm_v128_load(second + row * width);
    pixels[2 * row] = wasm_i32x4_shuffle(low, high, 0, 2, 4, 6);
    pixels[2 * row + 1] = wasm_i32x4_shuffle(low, high, 1, 3, 5, 7);
  }
}

// Both are contiguous fp32.
void syn_pool_squares(bool is_max, const syn_tensor *x, const syn_tensor *out);
