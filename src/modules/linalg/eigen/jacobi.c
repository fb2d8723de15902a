#include "modules/linalg/eigen/jacobi.h"

#define MOST_SWEEPS 30

#define SYN_ONLY_REAL
#define SYN_TEMPLATE "modules/linalg/eigen/jacobi.inc"
#include "modules/linalg/base/each_dtype.h"

syn_matrix_solver *syn_jacobi_for(syn_dtype dtype) {
  return dtype == SYN_FP32 ? solve_lanes_f32 : solve_lanes_f64;
}
