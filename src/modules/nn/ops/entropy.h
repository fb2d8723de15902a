// The operands of cross-entropy, checked and laid out as rows of classes. The forward and backward
// passes are in different modules, so what they share is inline.
#pragma once

#include "base/dtype.h"
#include "compute/copy.h"
#include "layout/strides.h"
#include "modules/nn/kernels/row_loops.h"
#include "ops/arguments.h"
#include <synor/loss.h>

typedef struct syn_entropy {
  int32_t ignore_index;
  double smoothing;
  syn_loss_reduction reduction;
  // syn_open_entropy sets the rest.
  syn_tensor scores, targets, weight; // contiguous, with the classes last
  syn_shape losses;
  ptrdiff_t rows, classes;
  const int64_t *labels;
  const float *probabilities; // NULL where the targets are labels
  const float *weights;       // may be NULL
  double divisor;             // of the sum of the losses
} syn_entropy;

static inline syn_tensor syn_with_classes_last(const syn_tensor *tensor) {
  syn_tensor turned = *tensor;
  for (int32_t axis = 2; axis < turned.rank; axis++) syn_swap_axes(&turned, axis - 1, axis);
  return turned;
}

static inline syn_status syn_open_labels(syn_entropy *e, const syn_tensor *targets) {
  SYN_TRY(syn_dense_as(targets, SYN_INT64, &e->targets));
  e->labels = syn_data(&e->targets);
  e->divisor = 0;
  for (ptrdiff_t row = 0; row < e->rows; row++) {
    const int64_t label = e->labels[row];
    if (label == e->ignore_index) continue;
    if (label < 0 || label >= e->classes)
      return SYN_FAIL(
          INDEX, "target %l is out of range for %d classes; to skip it, make it the ignoreIndex",
          label, (int)e->classes);
    e->divisor += e->weights ? e->weights[label] : 1;
  }
  return SYN_OK;
}

static inline syn_status syn_open_targets(syn_entropy *e, const syn_tensor *scores,
                                          const syn_tensor *targets) {
  const bool is_float = syn_is_float(targets->dtype);
  if (is_float && syn_has_shape(targets, scores->shape, scores->rank)) {
    const syn_tensor turned = syn_with_classes_last(targets);
    SYN_TRY(syn_dense_as(&turned, SYN_FP32, &e->targets));
    e->probabilities = syn_data(&e->targets);
    e->divisor = (double)e->rows;
    return SYN_OK;
  }
  if (!syn_has_shape(targets, e->losses.sizes, e->losses.rank))
    return SYN_FAIL(SHAPE,
                    "logits %T need targets that are integers of shape %S or floats of shape %T, "
                    "not %t of shape %T; the classes must be on axis 1",
                    scores, e->losses.sizes, e->losses.rank, scores, targets->dtype, targets);
  if (syn_is_inexact(targets->dtype))
    return SYN_FAIL(DTYPE, "classes must be integers, not %t; convert with to('int32')",
                    targets->dtype);
  return syn_open_labels(e, targets);
}

// Call syn_close_entropy afterwards, even if this fails.
static inline syn_status syn_open_entropy(syn_entropy *e, const syn_tensor *scores,
                                          const syn_tensor *targets, const syn_tensor *weight) {
  if (!(e->smoothing >= 0 && e->smoothing <= 1))
    return SYN_FAIL(ARGUMENT, "labelSmoothing must be from 0 to 1");
  if ((unsigned)e->reduction > SYN_LOSS_REDUCTION_NONE)
    return SYN_FAIL(ARGUMENT, "%d is not a reduction", (int)e->reduction);
  SYN_TRY(syn_check_real(scores->dtype));
  const syn_tensor turned = syn_with_classes_last(scores);
  if (!turned.rank || !turned.shape[turned.rank - 1])
    return SYN_FAIL(SHAPE, "logits must be [batch, classes, ...], with some classes, not %T",
                    scores);
  e->losses = syn_shape_of(&turned);
  const int32_t classes = turned.shape[--e->losses.rank];
  e->classes = classes;
  e->rows = syn_size(scores) / classes;
  if (weight) {
    SYN_TRY(syn_check_real(weight->dtype));
    if (!syn_has_shape(weight, &classes, 1))
      return SYN_FAIL(SHAPE, "weight must have shape [%d], not %T", classes, weight);
    SYN_TRY(syn_dense_as(weight, SYN_FP32, &e->weight));
    e->weights = syn_data(&e->weight);
  }
  SYN_TRY(syn_open_targets(e, scores, targets));
  if (e->reduction != SYN_LOSS_REDUCTION_MEAN) e->divisor = 1;
  return syn_dense_as(&turned, SYN_FP32, &e->scores);
}

static inline void syn_close_entropy(syn_entropy *e) {
  syn_release(&e->scores);
  syn_release(&e->targets);
  syn_release(&e->weight);
}

static inline bool syn_is_ignored(const syn_entropy *e, ptrdiff_t row) {
  return !e->probabilities && e->labels[row] == e->ignore_index;
}

// A row's loss is minus the sum of each class's share times its log-probability. A label's own
// share is counted apart, so that without smoothing the other classes need no pass.
static inline float syn_label_share(const syn_entropy *e, ptrdiff_t row) {
  return (float)(1 - e->smoothing) * (e->weights ? e->weights[e->labels[row]] : 1);
}

static inline bool syn_has_spread_shares(const syn_entropy *e) {
  return e->probabilities || e->smoothing > 0;
}

// Writes those other shares, and gives their sum.
static inline double syn_spread_shares(const syn_entropy *e, ptrdiff_t row, float *shares) {
  const ptrdiff_t count = e->classes;
  const float even = (float)(e->smoothing / (double)count), kept = (float)(1 - e->smoothing);
  syn_f64 sums = {0};
  for (ptrdiff_t i = 0; i < count; i += 4) {
    const ptrdiff_t left = count - i;
    syn_f32 share = SYN_F32(even);
    if (e->probabilities) share += syn_get_padded(e->probabilities + row * count + i, left) * kept;
    if (e->weights) share *= syn_get_padded(e->weights + i, left);
    syn_put(shares + i, left, share);
    if (left < 4) share = syn_get_padded(shares + i, left);
    sums += syn_low_f64((v128_t)share) + syn_high_f64((v128_t)share);
  }
  return sums[0] + sums[1];
}
