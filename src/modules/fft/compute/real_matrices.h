// Transforms of an odd count of real numbers that has only small factors.
#pragma once

#include "modules/fft/compute/smooth.h"

// For a plan with `kept`: from real numbers to half their spectrum. `middle` has
// syn_fft_kept_bytes for each row.
syn_status syn_fft_real_matrices(const syn_fft_layout *plan, const syn_fft_rows *rows,
                                 char *middle);
