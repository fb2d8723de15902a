// Copies between any strides and dtypes. Every operand that a kernel cannot read in place is staged
// through here.
#pragma once

#include "kernels/copy.h"
#include "kernels/map.h"

// The longest route is fp16, fp32, int32, int8, int4.
#define SYN_MAX_HOPS 4

typedef struct syn_converter {
  syn_dtype from;
  int hops; // 0 when the bits stay as they are
  syn_map_kernel *kernels[SYN_MAX_HOPS];
  uint8_t sizes[SYN_MAX_HOPS + 1]; // of an element before each hop, and after the last
} syn_converter;

void syn_converter_init(syn_converter *converter, syn_dtype from, syn_dtype to);

// In both, target and source do not overlap.
void syn_convert_span(const syn_converter *converter, void *target, const void *source,
                      ptrdiff_t count);
void syn_convert_2d(const syn_converter *converter, syn_window target, syn_window source,
                    ptrdiff_t rows, ptrdiff_t cols);

// syn_convert_span for a single use.
void syn_convert_elements(void *target, syn_dtype to, const void *source, syn_dtype from,
                          ptrdiff_t count);
