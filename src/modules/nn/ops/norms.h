// The shape rules that the norms and their gradients share.
#pragma once

#include "base/error.h"
#include "compute/copy.h"
#include "layout/strides.h"
#include "modules/nn/kernels/cohorts.h"
#include <float.h>

// A channel with fewer adjacent elements than this is not worth a loop of its own.
#define SYN_SHORT_STRETCH 16

static inline syn_status syn_check_eps(double eps) {
  return eps >= 0 && eps <= FLT_MAX ? SYN_OK
                                    : SYN_FAIL(ARGUMENT, "eps must be finite, and 0 or more");
}

static inline syn_status syn_check_rows(const syn_tensor *x) {
  return x->rank ? SYN_OK : SYN_FAIL(SHAPE, "a 0-d tensor has no last axis; reshape it to [1]");
}

static inline syn_status syn_check_channels(const syn_tensor *x, int32_t groups) {
  if (x->rank < 2) return SYN_FAIL(SHAPE, "needs [batch, channels, ...], not shape %T", x);
  if (groups > 0 && x->shape[1] % groups == 0) return SYN_OK;
  return SYN_FAIL(ARGUMENT, "groups must be 1 or more and divide the %d channels of %T, not %d",
                  x->shape[1], x, groups);
}

// The elements of one channel of one sample. Here and below, `x` is not empty.
static inline int32_t syn_stretch_length(const syn_tensor *x) {
  return syn_size(x) / x->shape[0] / x->shape[1];
}

static inline syn_cohorts syn_cohorts_of_groups(const syn_tensor *x, int32_t groups) {
  const ptrdiff_t pieces = x->shape[1] / groups;
  return (syn_cohorts){(ptrdiff_t)x->shape[0] * groups, pieces, syn_stretch_length(x), pieces, 1};
}

// If `is_turned`, for a copy with the channels first.
static inline syn_cohorts syn_cohorts_of_channels(const syn_tensor *x, bool is_turned) {
  const ptrdiff_t samples = x->shape[0], channels = x->shape[1], length = syn_stretch_length(x);
  return is_turned ? (syn_cohorts){channels, 1, samples * length, 1, 0}
                   : (syn_cohorts){channels, samples, length, 1, channels};
}

// As syn_dense_as for fp32, with the first two axes swapped if `is_turned`.
static inline syn_status syn_dense_turned(const syn_tensor *x, bool is_turned, syn_tensor *dense) {
  syn_tensor turned = *x;
  if (is_turned) syn_swap_axes(&turned, 0, 1);
  return syn_dense_as(&turned, SYN_FP32, dense);
}

// Swaps the first two axes of a temporary, which stays contiguous.
static inline syn_status syn_turn_back(syn_tensor *result) {
  syn_tensor turned = *result;
  syn_swap_axes(&turned, 0, 1);
  *result = (syn_tensor){0};
  const syn_status status = syn_copy_as(&turned, SYN_FP32, result);
  syn_release(&turned);
  return status;
}

// A contiguous fp32 table with each element of `vector` repeated.
static inline syn_status syn_repeat_each(const syn_tensor *vector, int32_t times,
                                         syn_tensor *table) {
  syn_tensor repeated = *vector;
  syn_append_axis(&repeated, times, 0);
  return syn_dense_as(&repeated, SYN_FP32, table);
}
