// SIMD kernels on `n` adjacent elements. The real dtypes ignore a scalar's imaginary part.
#pragma once

#include "modules/linalg/base/scalar.h"

typedef struct syn_vectors {
  // y += alpha x
  void (*axpy)(ptrdiff_t n, syn_scalar alpha, const void *x, void *y);
  // The sum of x y, or of conj(x) y.
  syn_scalar (*dot)(ptrdiff_t n, const void *x, const void *y, bool conjugates_x);
  // x *= alpha
  void (*scale)(ptrdiff_t n, syn_scalar alpha, void *x);
  void (*swap)(ptrdiff_t n, void *x, void *y);
  void (*conjugate)(ptrdiff_t n, void *x);
  // The largest magnitude of a real or imaginary part: 0 if there is none, NaN if any is NaN.
  double (*largest)(ptrdiff_t n, const void *x);
  // The first index at which a part has that magnitude.
  ptrdiff_t (*largest_at)(ptrdiff_t n, const void *x);
  // The 2-norm, whose squares neither overflow nor vanish.
  double (*norm)(ptrdiff_t n, const void *x);
} syn_vectors;

// 0 to 3 for fp32, fp64, complex64 and complex128.
static inline int syn_dtype_slot(syn_dtype dtype) {
  return !syn_is_single(dtype) + (dtype == SYN_FP32 || dtype == SYN_FP64 ? 0 : 2);
}

const syn_vectors *syn_vectors_for(syn_dtype dtype);
