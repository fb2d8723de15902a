// Order statistics, histograms, and reductions that pass over NaNs. None takes complex numbers.
#ifndef SYNOR_STATISTICS_H
#define SYNOR_STATISTICS_H

#include <synor/reduce.h>

SYN_BEGIN_DECLS

// NumPy's methods. The first five pick an element, and so keep an integer dtype.
typedef enum syn_quantile_method {
  SYN_QUANTILE_LOWER,
  SYN_QUANTILE_HIGHER,
  SYN_QUANTILE_NEAREST,
  SYN_QUANTILE_INVERTED_CDF,
  SYN_QUANTILE_CLOSEST_OBSERVATION,
  SYN_QUANTILE_MIDPOINT,
  SYN_QUANTILE_AVERAGED_INVERTED_CDF,
  SYN_QUANTILE_LINEAR,
  SYN_QUANTILE_INTERPOLATED_INVERTED_CDF,
  SYN_QUANTILE_HAZEN,
  SYN_QUANTILE_WEIBULL,
  SYN_QUANTILE_MEDIAN_UNBIASED,
  SYN_QUANTILE_NORMAL_UNBIASED,
} syn_quantile_method;

// The quantiles `q`, from 0 to 1, over the axes in `options`, which may be NULL. The axes of `q`
// come first in the result. A NaN among the elements gives NaN, unless `skips_nan`.
syn_status syn_quantile(const syn_tensor *a, const syn_tensor *q, syn_quantile_method method,
                        bool skips_nan, const syn_reduce_options *options, syn_tensor *out);

// Puts at each of the integer places `kth` the element that a sort would, with none larger before
// it and none less after it. NaNs come last, and negative places count from the end.
syn_status syn_partition_at(const syn_tensor *a, const syn_tensor *kth, int32_t axis,
                            syn_tensor *out);

// The int32 indices that would partition `a` in that way.
syn_status syn_argpartition_at(const syn_tensor *a, const syn_tensor *kth, int32_t axis,
                               syn_tensor *out);

// As syn_reduce on the elements that are not NaN, for the sum, mean, min, max, var and std. With
// none of those, the sum is 0 and the others are NaN.
syn_status syn_nan_reduce(syn_reduce_op op, const syn_tensor *a, const syn_reduce_options *options,
                          syn_tensor *out);

// The edges of `bins` equal bins over `range`, which has two elements, or over the elements of `a`
// if it is NULL. They are fp32 for floats up to that width, and else fp64.
syn_status syn_histogram_edges(const syn_tensor *a, int32_t bins, const syn_tensor *range,
                               syn_tensor *out);

// How many elements of `x` lie between each two of its rising edges. A bin holds its left edge,
// and the last one its right edge too. With `y`, the result counts pairs, and has two axes. With
// `weights`, it has their sums, in fp64 for floats and else in int64. `y` and `weights` have the
// shape of `x`, or are NULL.
syn_status syn_histogram(const syn_tensor *x, const syn_tensor *x_edges, const syn_tensor *y,
                         const syn_tensor *y_edges, const syn_tensor *weights, syn_tensor *out);

SYN_END_DECLS

#endif
