// The layers' list of relaxable kernels, and the parts of it that their files hold.
#pragma once

#include "kernels/relaxable.h"

syn_any_kernel *syn_nn_relaxable_kernel(int index);
syn_any_kernel *syn_relaxable_stream_kernel(int index);
syn_any_kernel *syn_relaxable_quantized_kernel(int index);
syn_any_kernel *syn_relaxable_exp_kernel(int index);
