// Kernels for Q8_0 and Q4_0.
//
// A block is 16-bit words: its fp16 scale, and then its codes. GGUF has a row's blocks in order.
// We interleave the words of eight rows, so that a vector holds the same word of each, and a lane
// adds up one output with no sums across lanes.
#pragma once

#include "base/util.h"
#include <synor/quantize.h>

#define SYN_QUANT_BLOCK ((ptrdiff_t)32)
#define SYN_QUANT_GROUP ((ptrdiff_t)8)
#define SYN_QUANT_TOKENS 4

static inline ptrdiff_t syn_block_words(syn_quant_format format) {
  return format == SYN_QUANT_Q8_0 ? 17 : 9;
}

// A block of an input row, rounded. Only the kernels of one format and module agree on `pairs`.
typedef struct syn_input_block {
  uint32_t pairs[SYN_QUANT_BLOCK / 2];
  float scale;
  uint32_t start; // of the integer sums
} syn_input_block;

// Adds to `sums` the products of some tokens with one group of rows. The tokens' blocks alternate.
typedef struct syn_quantized_run {
  ptrdiff_t blocks, sums_step;
  const syn_input_block *inputs;
  const char *words;
  float *sums;
} syn_quantized_run;

// A block of a group of rows, widened: the scales as fp32, and then the codes as int16.
#define SYN_WIDE_BLOCK_BYTES ((2 + SYN_QUANT_BLOCK) * SYN_VECTOR)

typedef void syn_quantized_kernel(const syn_quantized_run *run);

typedef struct syn_quantized_kernels {
  // Writes every `step`th block of `rounded`.
  void (*round)(syn_input_block *rounded, ptrdiff_t step, const float *x, ptrdiff_t blocks);
  syn_quantized_kernel *multiply[SYN_QUANT_TOKENS]; // by tokens - 1
  // NULL if the format gains nothing by it. The second takes what the first wrote as its `words`,
  // with SYN_QUANT_TOKENS tokens, and gives the same bits as `multiply`.
  void (*widen)(char *wide, const char *words, ptrdiff_t blocks);
  syn_quantized_kernel *multiply_wide;
} syn_quantized_kernels;

// By format.
extern const syn_quantized_kernels syn_quantized_products[2];

// Both work on GGUF's order. A value that is not finite, or too large, gives a scale that is not.
void syn_encode_blocks(syn_quant_format format, uint16_t *words, const float *x, ptrdiff_t blocks);
void syn_decode_blocks(syn_quant_format format, float *x, const uint16_t *words, ptrdiff_t blocks);
