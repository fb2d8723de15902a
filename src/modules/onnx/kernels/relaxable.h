// The list of this module's relaxable kernels.
#pragma once

#include "kernels/relaxable.h"

syn_any_kernel *syn_onnx_relaxable_kernel(int index);
