// Pads images. The backward kernels share it.
#pragma once

#include "base/error.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include <synor/assemble.h>

// `x` as fp32 with a border of `value`: borrowed if it is that already. Release it either way.
static inline syn_status syn_pad_image(const syn_tensor *x, const int32_t *before,
                                       const int32_t *after, double value, syn_tensor *padded) {
  syn_tensor floats = syn_borrow(x);
  if (x->dtype != SYN_FP32) SYN_TRY(syn_copy_as(x, SYN_FP32, &floats));
  if (!before[0] && !before[1] && !after[0] && !after[1]) {
    *padded = floats;
    return SYN_OK;
  }
  const int32_t widths[] = {0, 0, 0, 0, before[0], after[0], before[1], after[1]};
  const syn_status status = syn_pad(&floats, widths, 4, SYN_REAL(value), padded);
  syn_release(&floats);
  return status;
}
