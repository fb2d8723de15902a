// The shape rules of sliding windows. The backward kernels share them.
#pragma once

#include "base/error.h"
#include <synor/nn.h>

// A signal has one of `axes`, and an image two.
static inline syn_status syn_check_image(const syn_tensor *x, int32_t axes) {
  if (x->rank == 2 + axes && x->shape[2] && x->shape[1 + axes]) return SYN_OK;
  return SYN_FAIL(SHAPE, "needs [batch, channels, %s, not %T; add a batch with unsqueeze(0)",
                  axes == 1 ? "length], with some samples" : "height, width], with some pixels", x);
}

static inline syn_status syn_check_sizes(const char *name, const int32_t *sizes, int32_t axes,
                                         int32_t least) {
  if (sizes[0] >= least && sizes[axes - 1] >= least) return SYN_OK;
  return SYN_FAIL(ARGUMENT, "%s must be %d or more, not %S", name, least, sizes, axes);
}

// Of each pair in `options`, a signal uses the second.
static inline syn_status syn_check_windows(const int32_t *window, const syn_conv_options *options,
                                           int32_t axes) {
  SYN_TRY(syn_check_sizes("the window", window, axes, 1));
  SYN_TRY(syn_check_sizes("stride", options->stride + 2 - axes, axes, 1));
  SYN_TRY(syn_check_sizes("padding", options->padding + 2 - axes, axes, 0));
  return syn_check_sizes("dilation", options->dilation + 2 - axes, axes, 1);
}

// Sets `sizes` to that of `x`, with the counts of windows in place of the length or the sides.
static inline syn_status syn_count_windows(const syn_tensor *x, const int32_t *window,
                                           const syn_conv_options *options, int32_t sizes[4]) {
  const int32_t axes = x->rank - 2, first = 2 - axes;
  SYN_TRY(syn_check_windows(window, options, axes));
  sizes[0] = x->shape[0], sizes[1] = x->shape[1];
  for (int32_t i = 0; i < axes; i++) {
    const int64_t padded = x->shape[2 + i] + 2 * (int64_t)options->padding[first + i];
    const int64_t span = (int64_t)options->dilation[first + i] * (window[i] - 1) + 1;
    if (padded > SYN_MAX_SIZE)
      return SYN_FAIL(SHAPE, "padding %S is past the limit of a tensor", options->padding + first,
                      axes);
    if (span > padded)
      return SYN_FAIL(SHAPE, "window %S spans %l, but input %T has only %l with its padding",
                      window, axes, span, x, padded);
    sizes[2 + i] = (int32_t)((padded - span) / options->stride[first + i] + 1);
  }
  return SYN_OK;
}

static inline syn_status syn_count_pools(const syn_tensor *x, const syn_pool_options *options,
                                         int32_t sizes[4]) {
  const int32_t *size = options->size, *stride = options->stride, *padding = options->padding;
  SYN_TRY(syn_check_image(x, 2));
  SYN_TRY(syn_count_windows(
      x, size, &(syn_conv_options){{stride[0], stride[1]}, {padding[0], padding[1]}, {1, 1}},
      sizes));
  if (padding[0] <= size[0] / 2 && padding[1] <= size[1] / 2) return SYN_OK;
  return SYN_FAIL(ARGUMENT, "padding %S must be at most half of size %S", padding, 2, size, 2);
}
