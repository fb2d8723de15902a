// Sums, means, spreads and norms of complex numbers, from those of their parts.
#pragma once

#include "compute/statistics.h"

// Makes `totals` as syn_reduce_axes does. They are real for var, std and norm.
syn_status syn_complex_statistic(syn_statistic s, syn_tensor *totals);
