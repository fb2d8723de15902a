// A short way for the commonest elementwise calls, whose rules would take longer than their work.
#pragma once

#include "ops/elementwise_table.h"

// Runs the op if its operands are small and dense, of one shape and dtype, or numbers beside
// floats. Otherwise does nothing and returns false: the general way then gives the result, or the
// error.
bool syn_apply_if_small(const syn_elementwise *op, const syn_tensor *const *inputs, int count,
                        syn_tensor *out, syn_status *status);
