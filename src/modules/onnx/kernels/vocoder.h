// The transforms of Winograd's F(9 - r, r) on signals, for r from 3 to 5. A tile is 9 - r outputs,
// a dilation apart. Its samples, and r taps of a filter, become 8 terms each, which are the values
// of polynomials at 0, 1, -1, 2, -2, 1/2, -1/2 and infinity. Only like terms are multiplied.
//
// The lanes of a vector hold the four quarters of a stretch of the signal, so that no dilation
// needs a shuffle. Steps and places are in floats.
#pragma once

#include "kernels/gemm.h"

#define SYN_POINTS ((ptrdiff_t)8)
#define SYN_POINT_ROW_STEP (SYN_PANEL_STEP / 4)
#define SYN_POINT_PANEL_STEP (SYN_MAX_TILE_ROWS * SYN_POINT_ROW_STEP)

typedef struct syn_signal_tiles {
  ptrdiff_t count, taps; // `taps` is r
  ptrdiff_t step;        // between a tile's vectors in the quarters
  const int32_t *starts; // of each tile in the quarters
} syn_signal_tiles;

// Copies samples, of which those below zero are multiplied by `slope`.
void syn_leak_samples(float *line, const float *samples, ptrdiff_t count, float slope);

// Vector i of `quarters` gets element i of each quarter. `count` is a multiple of 4.
void syn_to_quarters(float *quarters, const float *line, ptrdiff_t quarter, ptrdiff_t count);

// The reverse, for quarters of 4 or more. Returns whether all are finite.
bool syn_from_quarters(float *line, const float *quarters, ptrdiff_t quarter);

// Writes the terms of tile i from `terms + slots[i]` on, `term_step` apart.
void syn_transform_samples(const syn_signal_tiles *tiles, const float *quarters, float *terms,
                           const int32_t *slots, ptrdiff_t term_step);

// Writes a row of each term's panel. Four channels at a time, it cuts their filters of `length`
// into pieces of `taps`, and the last piece ends with zeros.
void syn_transform_taps(float *row, const float *filters, ptrdiff_t channels, ptrdiff_t length,
                        ptrdiff_t taps);

// Turns the terms of one filter's sums into its outputs.
void syn_transform_tile_sums(const syn_signal_tiles *tiles, float *quarters, const float *sums,
                             ptrdiff_t term_step);

// out = line + bias + residual, which may be NULL.
void syn_finish_line(float *out, const float *line, float bias, const float *residual,
                     ptrdiff_t count);
