// Functions of sampled series.
#ifndef SYNOR_SERIES_H
#define SYNOR_SERIES_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// The broken line through the points (`xp`, `fp`) at each of `x`, as NumPy's interp. `xp` is 1-d
// and never decreases. `left` and `right` are the values beyond its ends; NULL holds the end's own.
// The result is fp64 if any of the three is, and else fp32.
syn_status syn_interp(const syn_tensor *x, const syn_tensor *xp, const syn_tensor *fp,
                      const double *left, const double *right, syn_tensor *out);

// `count` sums of a[shift + i] * v[i], for each shift from `first` on, over the i where both exist.
// Both are 1-d, and must overlap at every shift. The dtype is that of syn_matmul.
syn_status syn_correlate(const syn_tensor *a, const syn_tensor *v, int32_t first, int32_t count,
                         syn_tensor *out);

SYN_END_DECLS

#endif
