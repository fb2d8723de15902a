// Kernels for powers of floats.
#pragma once

#include "kernels/map.h"

#define SYN_MAX_SMALL_POWER 8

// For one exponent throughout: a multiple of 1/2 up to that size, and not 0.
extern syn_kernel_table syn_small_pow_kernels;

extern syn_kernel_table syn_pow_kernels;
