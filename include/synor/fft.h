// Discrete Fourier transforms.
#ifndef SYNOR_FFT_H
#define SYNOR_FFT_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// As NumPy's functions of these names. The last four have n real numbers on one side, and the first
// n / 2 + 1 terms of a Hermitian series on the other.
typedef enum syn_transform {
  SYN_TRANSFORM_FFT,
  SYN_TRANSFORM_IFFT,
  SYN_TRANSFORM_RFFT,
  SYN_TRANSFORM_IRFFT,
  SYN_TRANSFORM_HFFT,
  SYN_TRANSFORM_IHFFT
} syn_transform;

// Which direction is divided by n. SYN_SCALING_ORTHO divides both by its root.
typedef enum syn_scaling {
  SYN_SCALING_BACKWARD,
  SYN_SCALING_ORTHO,
  SYN_SCALING_FORWARD
} syn_scaling;

// The tables for transforms of length `n` of tensors of `dtype`. A plan is only ever read, and
// holds no addresses. It serves every dtype of its precision: one plan serves fft and ifft, and
// another the four real transforms.
syn_status syn_fft_plan(syn_transform transform, int32_t n, syn_dtype dtype, syn_tensor *result);

// The transform of length `n` along `axis`, on which `a` is first cut or padded with zeros. It
// computes in fp64 if `a` is fp64 or complex128, and else in fp32. A NULL `plan` is built for this
// call alone, which takes several times as long as one transform.
syn_status syn_fft(syn_transform transform, const syn_tensor *a, int32_t n, int32_t axis,
                   syn_scaling scaling, const syn_tensor *plan, syn_tensor *out);

SYN_END_DECLS

#endif
