// The layers' elementwise kernels, all on fp32.
#pragma once

#include "kernels/map.h"
#include <synor/nn.h>

// NULL for SYN_ACTIVATION_NONE.
syn_map_kernel *syn_activation_kernel(syn_activation activation);

// (a / 2 - mean) * scale + c, where each element of b is a mean and then a scale.
syn_map_kernel syn_standardise_kernel;

// a * (1 - c) + b * c.
syn_map_kernel syn_blend_kernel;
