// Kernels that round floats to nearest even and hold them within an integer dtype's range.
#pragma once

#include "kernels/map.h"

// Inputs: the value, the lower bound and the upper one. They write floats, and keep NaN.
extern syn_kernel_table syn_round_within_kernels;

// From fp64 to int64 and uint64, whose highest values no float holds. NaN gives 0.
extern syn_kernel_table syn_saturate_64_kernels;
