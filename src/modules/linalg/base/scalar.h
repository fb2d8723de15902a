// One element of any of the four dtypes, as a complex double, for the steps between the kernels.
#pragma once

#include "base/util.h"
#include <float.h>
#include <math.h>
#include <string.h>
#include <synor/dtype.h>

typedef struct syn_scalar {
  double re, im;
} syn_scalar;

static inline syn_scalar syn_real_scalar(double re) { return (syn_scalar){re, 0}; }
static inline syn_scalar syn_scalar_conj(syn_scalar a) { return (syn_scalar){a.re, -a.im}; }
static inline syn_scalar syn_scalar_neg(syn_scalar a) { return (syn_scalar){-a.re, -a.im}; }
static inline bool syn_scalar_is_zero(syn_scalar a) { return a.re == 0 && a.im == 0; }

static inline syn_scalar syn_scalar_add(syn_scalar a, syn_scalar b) {
  return (syn_scalar){a.re + b.re, a.im + b.im};
}
static inline syn_scalar syn_scalar_sub(syn_scalar a, syn_scalar b) {
  return (syn_scalar){a.re - b.re, a.im - b.im};
}
static inline syn_scalar syn_scalar_mul(syn_scalar a, syn_scalar b) {
  return (syn_scalar){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
static inline syn_scalar syn_scalar_times(syn_scalar a, double factor) {
  return (syn_scalar){a.re * factor, a.im * factor};
}

// These two overflow only if their results do.
syn_scalar syn_scalar_div(syn_scalar a, syn_scalar b);
double syn_safe_hypot(double a, double b);

static inline double syn_scalar_abs(syn_scalar a) { return syn_safe_hypot(a.re, a.im); }

// |re| + |im|, the cheap magnitude by which LAPACK picks pivots.
static inline double syn_scalar_abs1(syn_scalar a) { return fabs(a.re) + fabs(a.im); }

syn_scalar syn_scalar_load(const void *element, syn_dtype dtype);
// A real dtype drops the imaginary part.
void syn_scalar_store(void *element, syn_dtype dtype, syn_scalar value);

static inline bool syn_is_single(syn_dtype d) { return d == SYN_FP32 || d == SYN_COMPLEX64; }
// The gap between 1 and the next number, and the smallest normal number.
static inline double syn_epsilon(syn_dtype d) {
  return syn_is_single(d) ? FLT_EPSILON : DBL_EPSILON;
}
static inline double syn_smallest(syn_dtype d) { return syn_is_single(d) ? FLT_MIN : DBL_MIN; }

// floor(log2 |x|), but -1023 for zero and subnormal numbers, and 1024 for those that are not
// finite.
static inline int syn_exponent_of(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (int)(bits >> 52 & 0x7ff) - 1023;
}

// For an exponent from -1022 to 1023.
static inline double syn_two_to(int exponent) {
  const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return power;
}
