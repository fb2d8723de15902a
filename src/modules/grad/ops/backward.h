// What the backward passes of the norms and of attention share.
#pragma once

#include "compute/temporary.h"
#include "ops/arguments.h"

static inline syn_status syn_check_gradient(const syn_tensor *gradient, const int32_t *sizes,
                                            int32_t rank) {
  if (syn_has_shape(gradient, sizes, rank)) return SYN_OK;
  return SYN_FAIL(SHAPE, "the gradient must have the result's shape %S, not %T", sizes, rank,
                  gradient);
}

static inline syn_status syn_new_zeros(const int32_t *sizes, int32_t rank, syn_tensor *zeros) {
  SYN_TRY(syn_new_tensor(sizes, rank, SYN_FP32, zeros));
  memset(zeros->base, 0, (size_t)syn_size(zeros) * 4);
  return SYN_OK;
}

// On success, hands each of `made` to its place in `results`, unless that is NULL. Releases the
// others, and returns `status`.
static inline syn_status syn_hand_over(syn_status status, syn_tensor *made,
                                       syn_tensor *const *results, int count) {
  for (int i = 0; i < count; i++) {
    if (status == SYN_OK && results[i])
      *results[i] = made[i];
    else
      syn_release(&made[i]);
  }
  return status;
}
