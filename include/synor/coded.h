// Products of floats with weights that stay coded as 4-bit or 8-bit integers.
#ifndef SYNOR_CODED_H
#define SYNOR_CODED_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// As syn_linear with no bias, for weights that are (code - zero) * scale. `codes` is uint8
// [out, bytes], with the first of two 4-bit codes in the low half. `scales` and `zeros` are fp32
// [out, blocks]. A block is a multiple of 32 codes, and those past the length of `x` are ignored.
// `x` is fp32, and where it has few rows, each 32 of its elements are rounded to 16 bits.
syn_status syn_coded_linear(const syn_tensor *x, const syn_tensor *codes, const syn_tensor *scales,
                            const syn_tensor *zeros, int32_t bits, syn_tensor *out);

SYN_END_DECLS

#endif
