// Products so deep that one running sum would drift.
#pragma once

#include "compute/gemm.h"

#define SYN_DEEP 8192

// For floats, with no beta and no maker of B. Multiplies pieces of k, and adds those pairwise.
syn_status syn_deep_gemm(const syn_product *product);
