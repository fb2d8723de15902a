// Kernels for NumPy's functions of real numbers. None fuses a multiply with an add, and no lane's
// result depends on its neighbours. docs/accuracy.md has the measured errors.
#pragma once

#include "kernels/map.h"

#define SYN_REAL_KERNELS(name) syn_map_kernel syn_##name##_f32_kernel, syn_##name##_f64_kernel

SYN_REAL_KERNELS(log10);
SYN_REAL_KERNELS(exp2);
SYN_REAL_KERNELS(cbrt);
SYN_REAL_KERNELS(sinh);
SYN_REAL_KERNELS(cosh);
SYN_REAL_KERNELS(asin);
SYN_REAL_KERNELS(acos);
SYN_REAL_KERNELS(atan);
SYN_REAL_KERNELS(asinh);
SYN_REAL_KERNELS(acosh);
SYN_REAL_KERNELS(atanh);
SYN_REAL_KERNELS(erfc);
SYN_REAL_KERNELS(sinc);
SYN_REAL_KERNELS(deg2rad);
SYN_REAL_KERNELS(rad2deg);
SYN_REAL_KERNELS(hypot);
SYN_REAL_KERNELS(logaddexp);
