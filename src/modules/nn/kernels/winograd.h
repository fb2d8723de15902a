// The transforms of Winograd's F(2x2, 3x3). A square is 2x2 outputs, which come from 4x4 pixels.
// Transformed pixels and filters have 16 terms each, and only like terms are multiplied.
// Steps are in floats, unless they are said to be in bytes.
#pragma once

#include "kernels/gemm.h"

#define SYN_TERMS ((ptrdiff_t)16)
// The most channels in one product, so that the panels of all terms fit the first-level cache.
#define SYN_TERM_DEPTH ((ptrdiff_t)64)
#define SYN_TERM_ROW_STEP (SYN_PANEL_STEP / 4)
#define SYN_TERMS_IN_ROW (SYN_PANEL_BYTES / 4 / SYN_TERM_DEPTH)
#define SYN_TERM_PANEL_STEP (SYN_MAX_TILE_ROWS * SYN_TERM_ROW_STEP)

// Where a term's panel of transformed filters starts. Several lie side by side.
SYN_INLINE ptrdiff_t syn_term_panel(ptrdiff_t term) {
  return term / SYN_TERMS_IN_ROW * SYN_TERM_PANEL_STEP + term % SYN_TERMS_IN_ROW * SYN_TERM_DEPTH;
}

// Brings `bytes` of each of `count` filters, `step` bytes apart, into the cache.
void syn_fetch_filters(const char *first, ptrdiff_t step, ptrdiff_t count, ptrdiff_t bytes);

// Writes one row of each term's panel, from `depth` channels of a filter. `depth` is 4 or more.
void syn_transform_filter(float *row, const float *filter, ptrdiff_t depth);

// Writes one channel's row of each term's tiles. `count` is a multiple of `tile_cols`.
typedef struct syn_pixels_run {
  ptrdiff_t count;
  const int32_t *places; // of each square's first pixel in a plane
  ptrdiff_t row_step;    // of a plane
  ptrdiff_t tile_cols, tile_step, term_step;
} syn_pixels_run;

void syn_transform_pixels(const syn_pixels_run *run, float *row, const float *plane);

// Turns one filter's sums into `count` squares of four floats, and adds `bias`. `count` is a
// multiple of 4. Returns whether all were finite before the bias.
bool syn_transform_sums(float *squares, const float *sums, ptrdiff_t term_step, ptrdiff_t count,
                        float bias);

// Where a square goes in a plane of the result. An odd height or width cuts the last ones short.
typedef struct syn_square_place {
  int32_t top, bottom; // the same, if it has one row
  bool is_narrow;
} syn_square_place;

void syn_place_squares(float *plane, const float *squares, const syn_square_place *places,
                       ptrdiff_t count);
