#include "modules/linalg/orthogonal/tiny_svd.h"

enum { TINY = 8, MOST_SWEEPS = 16 };

#define SYN_ONLY_REAL
#define SYN_TEMPLATE "modules/linalg/orthogonal/tiny_svd.inc"
#include "modules/linalg/base/each_dtype.h"

syn_lane_decomposition *syn_tiny_svd_for(const syn_batch *batch) {
  if (batch->rows > TINY || batch->rows != batch->cols || batch->dtype != batch->real_dtype)
    return NULL;
  return batch->dtype == SYN_FP32 ? decompose_lanes_f32 : decompose_lanes_f64;
}
