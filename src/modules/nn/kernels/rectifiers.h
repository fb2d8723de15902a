// Activations on fp32. Their parameters are the inputs after the first.
#pragma once

#include "kernels/map.h"

syn_map_kernel syn_leaky_relu_kernel, syn_elu_kernel, syn_softplus_kernel, syn_hard_swish_kernel;
