// The kernels of synor/chain.h.
#pragma once

#include "kernels/map.h"
#include <synor/nn.h>

extern syn_kernel_table syn_chain_kernels;

// On fp32. NULL for an activation that has none.
syn_map_kernel *syn_slope_kernel(syn_activation activation);
