// Elementwise ops. Operands broadcast, and any of them may be a syn_number.
#ifndef SYNOR_ELEMENTWISE_H
#define SYNOR_ELEMENTWISE_H

#include <synor/elementwise_ops.h>
#include <synor/tensor.h>

SYN_BEGIN_DECLS

syn_status syn_unary(syn_unary_op op, const syn_tensor *a, syn_tensor *out);

syn_status syn_binary(syn_binary_op op, const syn_tensor *a, const syn_tensor *b, syn_tensor *out);

// Limits each element to [low, high]. Either may be NULL.
syn_status syn_clamp(const syn_tensor *a, const syn_tensor *low, const syn_tensor *high,
                     syn_tensor *out);

// Picks from the second operand where the mask is nonzero, and from the third elsewhere.
syn_status syn_where(const syn_tensor *mask, const syn_tensor *a, const syn_tensor *b,
                     syn_tensor *out);

// As syn_where(mask, value, a), but the result keeps the shape and dtype of the first operand.
syn_status syn_masked_fill(const syn_tensor *a, const syn_tensor *mask, const syn_tensor *value,
                           syn_tensor *out);

// Whether shapes and values are the same. NaN equals nothing.
syn_status syn_equals(const syn_tensor *a, const syn_tensor *b, bool *answer);

// Whether |a - b| <= atol + rtol |b| throughout. Infinities must be equal, and NaN is never close.
syn_status syn_all_close(const syn_tensor *a, const syn_tensor *b, double rtol, double atol,
                         bool *answer);

SYN_END_DECLS

#endif
