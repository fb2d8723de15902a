// Complex tensors seen as real ones. These views hold no reference of their own.
#pragma once

#include <synor/tensor.h>

// The real parts of complex `z` for a `part` of 0, and the imaginary parts for 1.
syn_tensor syn_part_of(const syn_tensor *z, int part);

// Both parts, along a new last axis of size 2. False if that would pass the limit on rank or size.
bool syn_both_parts(const syn_tensor *z, syn_tensor *parts);
