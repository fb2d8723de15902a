// Kernels that read coded weights where they lie, a segment of a row at a time.
#pragma once

#include "kernels/copy.h"

#define SYN_SEGMENT ((ptrdiff_t)32)

typedef struct syn_coded_matrix {
  syn_window codes, scales, zeros; // a column of `codes` is a segment, and of the others a block
  ptrdiff_t rows, bits, blocks, block_segments;
} syn_coded_matrix;

// A segment of an input row, rounded, in the order in which the codes come out of a vector.
typedef struct syn_input_segment {
  int16_t steps[SYN_SEGMENT];
  float scale, quarter_of_sum;
} syn_input_segment;

// Zeros follow the `length` elements of `x`.
void syn_round_segments(syn_input_segment *rounded, ptrdiff_t segments, const float *x,
                        ptrdiff_t length, ptrdiff_t bits);

// Writes the products of one input row with the rows from `begin` to `end` to those places of
// `out`.
void syn_dot_coded_rows(float *out, const syn_input_segment *x, const syn_coded_matrix *weight,
                        ptrdiff_t begin, ptrdiff_t end);

// Writes a segment of four rows from `row` on, as a vector of floats for each of its columns,
// `step` bytes apart. The last row stands in for those past the end.
void syn_decode_segment(char *to, ptrdiff_t step, const syn_coded_matrix *weight, ptrdiff_t row,
                        ptrdiff_t segment);
