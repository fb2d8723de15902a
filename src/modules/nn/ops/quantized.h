// Checking a quantized matrix that a caller gives.
#pragma once

#include <synor/quantize.h>

syn_status syn_check_quantized(const syn_quantized *weight);
