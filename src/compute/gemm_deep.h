// Products so deep that one running sum would drift.
#pragma once

#include "compute/gemm.h"

bool syn_is_deep(const syn_product *product);

// Multiplies pieces of k, and adds those pairwise.
syn_status syn_deep_gemm(const syn_product *product);
