// The convolutions of vocoders, in about half of the multiplications.
#ifndef SYNOR_VOCODER_H
#define SYNOR_VOCODER_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Convolves leaky_relu(x, slope) at stride 1 by Winograd's method, and adds `bias` and `residual`,
// which may be NULL. The padding keeps the length. All are fp32: `x` is [batch, in, length] and
// `weight` is [out, in, taps], where `in` is a multiple of 4 and `taps` is odd, from 3 to 15.
// `dilation` is from 1 to 64.
//
// Each output rounds as a sum over up to seven taps past its window would. `is_finite` becomes a
// bool with no axes. If it is false, an infinity or a NaN may have spread as far; use syn_conv1d.
syn_status syn_vocoder_conv(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                            const syn_tensor *residual, int32_t dilation, double slope,
                            syn_tensor *result, syn_tensor *is_finite);

SYN_END_DECLS

#endif
