// Kernels for the transcendental functions, in fp32 and fp64.
#pragma once

#include "kernels/map.h"

extern syn_kernel_table syn_exp_kernels, syn_expm1_kernels, syn_log_kernels, syn_log1p_kernels,
    syn_log2_kernels, syn_sin_kernels, syn_cos_kernels, syn_tan_kernels, syn_tanh_kernels,
    syn_erf_kernels, syn_atan2_kernels;
