// The elementwise steps of a backward pass.
#ifndef SYNOR_CHAIN_H
#define SYNOR_CHAIN_H

#include <synor/nn.h>

SYN_BEGIN_DECLS

// gradient * conj(derivative), in which a zero on either side absorbs infinity and NaN. Operands
// broadcast, and either may be a syn_number. Integers give fp32.
syn_status syn_chain(const syn_tensor *gradient, const syn_tensor *derivative, syn_tensor *out);

// The derivative of SiLU or of either GELU, as fp32, at fp32 or halves. Those of the other
// activations follow from their results.
syn_status syn_activation_slope(syn_activation activation, const syn_tensor *x, syn_tensor *out);

SYN_END_DECLS

#endif
