// A transform along one axis of a tensor of any layout.
#pragma once

#include "modules/fft/compute/plan.h"

typedef struct syn_fft_request {
  const syn_fft_layout *plan;
  int32_t axis;
  bool is_inverse;
  double scale;
} syn_fft_request;

// `result` is contiguous, not empty, and apart from `a`. If it is real, `a` is half a spectrum.
syn_status syn_fft_along(const syn_fft_request *request, const syn_tensor *a,
                         const syn_tensor *result);
