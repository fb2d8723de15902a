// Transforms of rows of any length.
#pragma once

#include "modules/fft/compute/smooth.h"

// Of the plan's `length`. Unless `has_half`, only the plan's `terms` of each result are right.
syn_status syn_fft_complex_rows(const syn_fft_layout *plan, const syn_fft_rows *rows);

// Whether the next two take the plan. Other real numbers must be made complex first.
static inline bool syn_fft_is_halved(const syn_fft_layout *plan) {
  return plan->is_folded || plan->kept || plan->powers;
}

// From n real numbers to n / 2 + 1 terms, and back.
syn_status syn_fft_from_real_rows(const syn_fft_layout *plan, const syn_fft_rows *rows);
syn_status syn_fft_to_real_rows(const syn_fft_layout *plan, const syn_fft_rows *rows);
