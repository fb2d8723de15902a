// Statistics of the elements that are not NaN. As in the core, a fast pass is followed by a careful
// one for the totals that overflowed, underflowed or cancelled.
#pragma once

#include "compute/statistics.h"

// As syn_compute_statistic, for the sum, mean, min, max, var or std of floats.
syn_status syn_compute_known(syn_statistic s, syn_tensor *totals);
