// The test by which fast paths find that they have overflowed or underflowed.
#pragma once

#include "base/util.h"

// Whether `count` floats of `size` bytes, 4 or 8, are all finite and of magnitude `least` or more.
bool syn_all_in_range(const void *values, ptrdiff_t count, ptrdiff_t size, double least);
