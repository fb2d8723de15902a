// Gathers what a convolution reads for a few output positions. The backward kernels share it.
#pragma once

#include "kernels/floats.h"
#include <synor/nn.h>

#define SYN_PATCHES ((ptrdiff_t)8)

// Where each weight's input lies in `x`, from that of the first. `filter` is [in, height, width].
static inline void syn_find_taps(int32_t *taps, const syn_tensor *x, const int32_t *filter,
                                 const int32_t *dilation) {
  for (int32_t channel = 0; channel < filter[0]; channel++)
    for (int32_t row = 0; row < filter[1]; row++)
      for (int32_t col = 0; col < filter[2]; col++)
        *taps++ = channel * x->strides[1] + row * dilation[0] * x->strides[2] +
                  col * dilation[1] * x->strides[3];
}

// Goes through the patches along rows, and on through the batch. Steps past the last may wrap.
typedef struct syn_patch_walk {
  ptrdiff_t row, col, height, width;
  uint32_t place, col_step, row_skip, image_skip;
} syn_patch_walk;

// `sizes` is the height and width of the convolution's result.
static inline syn_patch_walk syn_walk_patches(const syn_tensor *x, const int32_t *sizes,
                                              const int32_t *stride, ptrdiff_t first) {
  const uint32_t height = (uint32_t)sizes[0], width = (uint32_t)sizes[1];
  const uint32_t line = (uint32_t)first / width, row = line % height, col = (uint32_t)first % width;
  const uint32_t image_step = (uint32_t)x->strides[0];
  const uint32_t row_step = (uint32_t)stride[0] * (uint32_t)x->strides[2];
  const uint32_t col_step = (uint32_t)stride[1] * (uint32_t)x->strides[3];
  return (syn_patch_walk){(ptrdiff_t)row,
                          (ptrdiff_t)col,
                          sizes[0],
                          sizes[1],
                          line / height * image_step + row * row_step + col * col_step,
                          col_step,
                          row_step - width * col_step,
                          image_step - height * row_step};
}

// Moves on by `count` patches, at most to the start of the next row.
SYN_INLINE void syn_pass_patches(syn_patch_walk *walk, ptrdiff_t count) {
  walk->place += (uint32_t)count * walk->col_step;
  walk->col += count;
  if (walk->col < walk->width) return;
  walk->col = 0, walk->place += walk->row_skip;
  if (++walk->row == walk->height) walk->row = 0, walk->place += walk->image_skip;
}

// The next patches' places. With fewer `left` than fill them, the last one repeats.
SYN_INLINE void syn_next_patches(syn_patch_walk *walk, ptrdiff_t left,
                                 int32_t places[SYN_PATCHES]) {
  SYN_UNROLL for (ptrdiff_t half = 0; half < SYN_PATCHES; half += 4) {
    if (left > half + 4 && walk->col + 4 <= walk->width) {
      SYN_FOUR(i) places[half + i] = (int32_t)(walk->place + (uint32_t)i * walk->col_step);
      syn_pass_patches(walk, 4);
      continue;
    }
    SYN_FOUR(i) {
      places[half + i] = (int32_t)walk->place;
      if (left > half + i + 1) syn_pass_patches(walk, 1);
    }
  }
}

// The step between four places if it is even, and else 0.
static inline int64_t syn_even_step(const int32_t *places) {
  const int64_t step = (int64_t)places[1] - places[0];
  return places[2] == places[1] + step && places[3] == places[2] + step ? step : 0;
}

static inline void syn_pack_patch_vectors(float *packed, ptrdiff_t step, const float *image,
                                          const int32_t *taps, ptrdiff_t depth,
                                          const int32_t *places) {
  const int64_t apart = syn_even_step(places);
  const float *first = image + places[0];
  const int32_t *end = taps + depth;
  if (apart == 1) {
    for (; taps != end; packed += step) syn_store(packed, syn_load(first + *taps++));
  } else if (apart == 2) {
    for (; taps != end; taps++, packed += step) {
      const v128_t low = wasm_v128_load(first + *taps), high = wasm_v128_load(first + *taps + 3);
      wasm_v128_store(packed, wasm_i32x4_shuffle(low, high, 0, 2, 5, 7));
    }
  } else {
    const float *second = image + places[1], *third = image + places[2], *last = image + places[3];
    for (; taps != end; taps++, packed += step) {
      v128_t v = wasm_v128_load32_zero(first + *taps);
      v = wasm_v128_load32_lane(second + *taps, v, 1);
      v = wasm_v128_load32_lane(third + *taps, v, 2);
      wasm_v128_store(packed, wasm_v128_load32_lane(last + *taps, v, 3));
    }
  }
}

// packed[k * step + i] = image[taps[k] + places[i]], for `depth` taps.
static inline void syn_pack_patches(float *packed, ptrdiff_t step, const float *image,
                                    const int32_t *taps, ptrdiff_t depth,
                                    const int32_t places[SYN_PATCHES]) {
  if (syn_even_step(places) != 1 || syn_even_step(places + 4) != 1) {
    syn_pack_patch_vectors(packed, step, image, taps, depth, places);
    syn_pack_patch_vectors(packed + 4, step, image, taps, depth, places + 4);
    return;
  }
  const float *low = image + places[0], *high = image + places[4];
  for (const int32_t *end = taps + depth; taps != end; taps++, packed += step) {
    const syn_f32 left = syn_load(low + *taps), right = syn_load(high + *taps);
    syn_store(packed, left);
    syn_store(packed + 4, right);
  }
}
