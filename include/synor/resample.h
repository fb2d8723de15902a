// Resizing with all of PyTorch's options, and its gradient. Dtypes follow the rules of the layers.
#ifndef SYNOR_RESAMPLE_H
#define SYNOR_RESAMPLE_H

#include <synor/nn.h>

SYN_BEGIN_DECLS

// As syn_interpolate. Neither flag goes with SYN_RESAMPLING_NEAREST.
syn_status syn_resample(const syn_tensor *x, int32_t height, int32_t width, syn_resampling mode,
                        bool antialias, bool align_corners, syn_tensor *out);

// The gradient of an input of this height and width, from that of the result.
syn_status syn_interpolate_backward(const syn_tensor *gradient, int32_t height, int32_t width,
                                    syn_resampling mode, bool antialias, bool align_corners,
                                    syn_tensor *out);

SYN_END_DECLS

#endif
