// The two steps of drawing from a row of weights.
#pragma once

#include "base/util.h"

// Turns weights into running sums, in place. False unless they are finite, 0 or more, and not all
// 0.
bool syn_accumulate_weights(double *sums, ptrdiff_t length);

// For each fraction, the first position whose running sum exceeds that much of the total.
void syn_pick_weighted(int32_t *picks, const double *fractions, ptrdiff_t count, const double *sums,
                       int32_t length);
