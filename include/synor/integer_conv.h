// Exact convolutions of 8-bit integers that have zero points.
#ifndef SYNOR_INTEGER_CONV_H
#define SYNOR_INTEGER_CONV_H

#include <synor/integer_product.h>

SYN_BEGIN_DECLS

// How a filter slides along one axis. `before` and `after` are the padding.
typedef struct syn_sliding {
  int32_t size, stride, dilation, before, after;
} syn_sliding;

// Convolves (x - zero), which is int8 or uint8 [batch, channels, ...], with one sliding for each
// axis after the channels. `packed` is from syn_pack_integers, of [taps, channels, filters]. If the
// last axis has no dilation, it may instead be of [rows of taps, a row's taps * channels, filters],
// which is faster.
//
// The result is the int32 sums + offsets, or with `scales` the fp32 (sums + offsets) * scales +
// bias. These three are [filters]. They and `zero`, which has one element, may be NULL.
syn_status syn_integer_conv(const syn_tensor *x, const syn_tensor *zero, const syn_tensor *packed,
                            const syn_sliding *slidings, const syn_tensor *offsets,
                            const syn_tensor *scales, const syn_tensor *bias, syn_tensor *out);

SYN_END_DECLS

#endif
