// Gathers what a convolution reads for a few output positions.
#pragma once

#include "base/util.h"

#define SYN_PATCHES ((ptrdiff_t)8)

// packed[k * step + i] = image[taps[k] + places[i]], for `depth` taps.
void syn_pack_patches(float *packed, ptrdiff_t step, const float *image, const int32_t *taps,
                      ptrdiff_t depth, const int32_t places[SYN_PATCHES]);
