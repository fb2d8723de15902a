// The exact product of unsigned bytes with packed weights, for matrices and for convolutions.
#pragma once

#include "kernels/copy.h"
#include "modules/onnx/compute/byte_weights.h"

// out[line][row][col] sums (a - zero) * weights[tap][k][col] over taps and k, where a is the byte
// at line * line_step + row * row_step + tap_offsets[tap] + k. So a convolution needs no patches,
// only a padded image with its channels last. Steps are in bytes.
typedef struct syn_byte_product {
  const syn_byte_weights *weights;
  const uint8_t *a;
  // Must reach to the padded depth after the last offset. What the padding holds does not matter.
  ptrdiff_t a_bytes;
  ptrdiff_t lines, rows, line_step, row_step;
  const ptrdiff_t *tap_offsets;
  int32_t zero;
  // By column, and each may be NULL. With no `scales` the result is the int32 sum + offsets, and
  // else the fp32 (sum + offsets) * (scale * scales) + bias.
  const int32_t *offsets;
  const float *scales, *bias;
  float scale;
  syn_window out; // of the first line, with any steps
  ptrdiff_t out_line_step;
} syn_byte_product;

// Every kind of dot product gives the same bits.
syn_status syn_multiply_bytes_with(const syn_byte_product *product, syn_byte_dot dot);

static inline syn_status syn_multiply_bytes(const syn_byte_product *product) {
  return syn_multiply_bytes_with(product, syn_byte_kernels.probe());
}

// Turns int8 into the uint8 that is 128 more, and back. `to` may be `from`.
void syn_flip_bytes(uint8_t *to, const uint8_t *from, ptrdiff_t count);
