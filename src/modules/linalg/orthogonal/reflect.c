#include "modules/linalg/orthogonal/reflect.h"

#include "base/dtype.h"

// Each stretch of this many products is summed from zero, so that a tall column's sum does not
// drift.
enum { STRETCH = 1024 };

typedef struct reflect_kernels {
  void (*reflect)(const void *v, syn_scalar tau, const syn_matrix *c);
  void (*combine)(const syn_matrix *c, const void *v, void *w);
  void (*subtract)(const syn_matrix *c, syn_scalar tau, const void *w, const void *v);
} reflect_kernels;

#define SYN_TEMPLATE "modules/linalg/orthogonal/reflect.inc"
#include "modules/linalg/base/each_dtype.h"

static const reflect_kernels *const kernels[] = {SYN_EACH_DTYPE(&kernels)};

syn_scalar syn_make_reflector(ptrdiff_t n, void *x, syn_dtype dtype) {
  const syn_vectors *vectors = syn_vectors_for(dtype);
  void *rest = (char *)x + syn_width(dtype);
  syn_scalar alpha = syn_scalar_load(x, dtype);
  const double below = vectors->norm(n - 1, rest);
  if (below == 0 && alpha.im == 0) return syn_real_scalar(0);
  const double beta = -copysign(syn_safe_hypot(syn_scalar_abs(alpha), below), alpha.re);
  const double least = syn_smallest(dtype) / syn_epsilon(dtype);
  if (fabs(beta) < least) {
    // Among subnormal numbers, H would not be orthogonal.
    vectors->scale(n, syn_real_scalar(1 / least), x);
    const syn_scalar tau = syn_make_reflector(n, x, dtype);
    syn_scalar_store(x, dtype, syn_scalar_times(syn_scalar_load(x, dtype), least));
    return tau;
  }
  alpha.re -= beta;
  vectors->scale(n - 1, syn_scalar_div(syn_real_scalar(1), alpha), rest);
  syn_scalar_store(x, dtype, syn_real_scalar(beta));
  return (syn_scalar){-alpha.re / beta, -alpha.im / beta};
}

void syn_reflect(const void *v, syn_scalar tau, syn_matrix c) {
  if (!syn_scalar_is_zero(tau)) kernels[syn_dtype_slot(c.dtype)]->reflect(v, tau, &c);
}

void syn_combine_columns(syn_matrix c, const void *v, void *w) {
  kernels[syn_dtype_slot(c.dtype)]->combine(&c, v, w);
}

void syn_subtract_outer(syn_matrix c, syn_scalar tau, const void *w, const void *v) {
  if (!syn_scalar_is_zero(tau)) kernels[syn_dtype_slot(c.dtype)]->subtract(&c, tau, w, v);
}
