// Products of complex matrices, as products of real ones.
#pragma once

#include "compute/gemm.h"

// syn_gemm for a complex dtype and a `c` that is not empty.
syn_status syn_complex_gemm(const syn_product *product);
