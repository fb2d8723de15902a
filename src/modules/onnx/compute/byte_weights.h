// 8-bit weights, packed for the product of bytes.
//
// Most trained weights are small. Where they are, the few that could overflow a 16-bit sum are
// taken out as outliers and multiplied one by one, and the rest take the fastest kernel.
#pragma once

#include "modules/onnx/kernels/byte_dots.h"
#include <synor/tensor.h>

typedef struct syn_outlier {
  uint16_t chunk; // along the padded depths of all taps
  int16_t rest;   // the value times 128, the place in that chunk times 8, and the column
} syn_outlier;

// What there is to know of a panel besides its codes.
typedef struct syn_byte_panel {
  int32_t totals[SYN_BYTE_COLS];    // of each column's codes, less their zero points
  int16_t zeros[2 * SYN_BYTE_COLS]; // each twice
  int32_t first_outlier, outliers;
} syn_byte_panel;

// The start of a packed tensor. The codes follow, by panel, tap and step; then the panels' facts,
// and then the outliers.
typedef struct syn_byte_weights {
  _Alignas(SYN_VECTOR) int32_t taps;
  int32_t depth, cols;
  int32_t span;      // as in syn_byte_run, or 0 if too many weights are large
  uint8_t has_zeros; // whether any code has a zero point besides 0, which is only so with no span
} syn_byte_weights;

static inline ptrdiff_t syn_padded_depth(const syn_byte_weights *weights) {
  return syn_round_up(weights->depth, SYN_BYTE_CHUNK);
}

static inline char *syn_byte_codes(const syn_byte_weights *weights, ptrdiff_t panel) {
  return (char *)(weights + 1) + panel * weights->taps * syn_padded_depth(weights) * SYN_BYTE_COLS;
}

static inline syn_byte_panel *syn_byte_panels(const syn_byte_weights *weights) {
  return (syn_byte_panel *)syn_byte_codes(weights, syn_ceil_div(weights->cols, SYN_BYTE_COLS));
}

static inline syn_outlier *syn_outliers(const syn_byte_weights *weights) {
  return (syn_outlier *)(syn_byte_panels(weights) + syn_ceil_div(weights->cols, SYN_BYTE_COLS));
}

// `weights` is int8 or uint8 [taps, depth, cols], and `zeros` is [cols] of the same dtype.
syn_status syn_pack_byte_weights(const syn_tensor *weights, const syn_tensor *zeros,
                                 syn_tensor *packed);

// Fails unless `packed` has the form of what syn_pack_byte_weights makes. It checks all that steers
// an address, so whatever else is damaged only gives wrong sums.
syn_status syn_open_byte_weights(const syn_tensor *packed, const syn_byte_weights **weights);
