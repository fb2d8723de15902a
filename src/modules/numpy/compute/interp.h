#pragma once

#include <synor/tensor.h>

// `x` and `result` are contiguous and not empty. `xp` and `fp` are contiguous fp64.
syn_status syn_run_interp(const syn_tensor *x, const syn_tensor *xp, const syn_tensor *fp,
                          double left, double right, const syn_tensor *result);
