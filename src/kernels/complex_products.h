// Products of complex numbers, for reductions, scans and matrices.
#pragma once

#include "kernels/reduce.h"
#include "kernels/scan.h"

// Both work in complex128, which gives complex64 range to spare.
extern const syn_reducer syn_complex_prod_reducer;
syn_scan_kernel syn_running_complex_product;

// Multiplies by i, exactly.
extern syn_kernel_table syn_times_i_kernels;
