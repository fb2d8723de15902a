// A convolution as products of bytes, which read a padded copy of the input with its channels last.
#pragma once

#include "modules/onnx/compute/byte_product.h"
#include <synor/integer_conv.h>

// `product` has its weights, zero point and vectors. `out` is contiguous and not empty.
syn_status syn_run_byte_conv(const syn_tensor *x, const syn_sliding *slidings,
                             syn_byte_product product, const syn_tensor *out);
