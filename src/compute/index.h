// Lists of int32 positions: making them, and running kernels over them.
#pragma once

#include "kernels/index.h"
#include <synor/tensor.h>

// Runs `kernel` in order, in pieces short enough for V8 to optimise it between them.
void syn_run_indexed(syn_index_kernel *kernel, syn_index_run run);

// The same where each `group` of places writes to none of another's, so that threads can share
// them.
void syn_run_in_groups(syn_index_kernel *kernel, syn_index_run run, ptrdiff_t group);
// Turns contiguous indices along `axis` of `a` into element offsets from its first element. Their
// own position gives the index on the other axes.
syn_status syn_indices_to_places(const syn_tensor *indices, const syn_tensor *a, int32_t axis);
// The row-major positions at which contiguous bools are true, as a 1-d tensor.
syn_status syn_true_places(const syn_tensor *flags, syn_tensor *places);
// Writes the index in `a` of each position to a row of `indices`. Overwrites the positions.
void syn_unravel_places(const syn_tensor *places, const syn_tensor *a, const syn_tensor *indices);
