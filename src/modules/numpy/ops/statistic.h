// The checks that the statistics share.
#pragma once

#include "base/dtype.h"
#include "base/error.h"
#include "layout/shape.h"
#include <synor/reduce.h>

// `a` may be NULL.
syn_status syn_check_real_sample(const syn_tensor *a);

// Sets `mask` to the axes in `options`, and appends the axes of the reduced result to `shape`.
syn_status syn_append_reduced(const syn_tensor *a, const syn_reduce_options *options,
                              unsigned *mask, syn_shape *shape);
