// The product of floats along some axes, which may leave their range on its way to an answer.
#pragma once

#include <synor/tensor.h>

// Makes `totals` as syn_reduce_axes does, in fp32 or fp64.
syn_status syn_float_product(const syn_tensor *a, unsigned mask, syn_tensor *totals);
