// Kernels that move the parts of complex numbers, by the complex dtype that they write.
#pragma once

#include "kernels/map.h"

// Inputs: the real parts and the imaginary parts.
extern syn_kernel_table syn_join_kernels;

extern syn_kernel_table syn_conjugate_kernels;
