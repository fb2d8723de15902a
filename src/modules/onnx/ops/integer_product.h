// What the products and the convolutions of bytes share.
#pragma once

#include <synor/tensor.h>

// Checks an input and its zero point, which may be NULL. `value` is that of the input as uint8.
syn_status syn_read_zero_point(const syn_tensor *input, const syn_tensor *zero, int32_t *value);
