// The checks that attention and its gradient share.
#pragma once

#include "base/dtype.h"
#include "base/error.h"
#include "layout/strides.h"
#include <float.h>
#include <math.h>

static inline syn_status syn_check_heads(const syn_tensor *q, const syn_tensor *k,
                                         const syn_tensor *v) {
  const char *fault = NULL;
  if (q->rank != 4 || k->rank != 4 || v->rank != 4)
    fault = "each must be [batch, heads, length, dim]";
  else if (!syn_has_shape(
               &(syn_tensor){.rank = 3, .shape = {k->shape[0], k->shape[1], k->shape[2]}}, v->shape,
               3))
    fault = "k and v must have the same batch, heads and length";
  else if (q->shape[0] != k->shape[0] && k->shape[0] != 1)
    fault = "the batches differ";
  else if (k->shape[1] ? q->shape[1] % k->shape[1] : q->shape[1])
    fault = "the heads of q must be a multiple of those of k";
  else if (q->shape[3] != k->shape[3] || !q->shape[3])
    fault = "q and k must have the same dim, of 1 or more";
  return fault ? SYN_FAIL(SHAPE, "q is %T, k is %T and v is %T: %s", q, k, v, fault) : SYN_OK;
}

static inline syn_status syn_spread_mask(const syn_tensor *mask, const syn_shape *scores,
                                         syn_tensor *spread) {
  if (mask->dtype != SYN_BOOL && !syn_is_float(mask->dtype))
    return SYN_FAIL(DTYPE, "a mask is bool, or floats to add, not %t; convert it with to('bool')",
                    mask->dtype);
  bool fits = mask->rank <= 4;
  for (int32_t back = 1; fits && back <= mask->rank; back++)
    fits = mask->shape[mask->rank - back] == 1 ||
           mask->shape[mask->rank - back] == scores->sizes[4 - back];
  if (!fits)
    return SYN_FAIL(SHAPE,
                    "mask %T does not broadcast to %S, which is [batch, heads, queries, keys]",
                    mask, scores->sizes, 4);
  *spread = *mask;
  syn_broadcast_view(spread, scores);
  return SYN_OK;
}

static inline syn_status syn_scale_of_scores(const double *given, int32_t dims, float *scale) {
  if (given && !(fabs(*given) <= FLT_MAX)) return SYN_FAIL(ARGUMENT, "scale must be finite");
  *scale = (float)(given ? *given : 1 / sqrt(dims));
  return SYN_OK;
}
