// `any` and `all`, which stop once every answer is known.
#pragma once

#include <synor/tensor.h>

// Makes bool `totals` as syn_reduce_axes does.
syn_status syn_decide(bool is_any, const syn_tensor *a, unsigned mask, syn_tensor *totals);
