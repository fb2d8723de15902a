// Discrete Fourier transforms.
#ifndef SYNOR_FFT_H
#define SYNOR_FFT_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
