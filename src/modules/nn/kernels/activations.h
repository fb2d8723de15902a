// The layers' elementwise kernels, all on fp32.
#pragma once

#include "kernels/map.h"
#include <synor/nn.h>

// NULL for SYN_ACTIVATION_NONE.
syn_map_kernel *syn_activation_kernel(syn_activation activation);

// a * b + c, and a * (1 - c) + b * c.
syn_map_kernel syn_affine_kernel, syn_blend_kernel;
