// Running totals of floats that carry more digits than they write, and so do not drift.
#pragma once

#include "kernels/scan.h"

// fp32 is carried in fp64, and fp64 with the sum of its rounding errors.
syn_scan_kernel syn_running_sum_f32, syn_running_product_f32, syn_running_sum_f64;
