// The product with coded weights, which are never decoded whole.
#pragma once

#include "modules/onnx/kernels/coded.h"
#include <synor/tensor.h>

// Both tensors are contiguous fp32 matrices, and neither is empty.
syn_status syn_run_coded_linear(const syn_tensor *x, const syn_coded_matrix *weight,
                                const syn_tensor *out);
