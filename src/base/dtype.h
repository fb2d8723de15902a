// Facts about dtypes, and how they promote.
#pragma once

#include "base/util.h"
#include <synor/dtype.h>

typedef enum syn_kind {
  SYN_KIND_BOOL,
  SYN_KIND_SIGNED,
  SYN_KIND_UNSIGNED,
  SYN_KIND_FLOAT,
  SYN_KIND_COMPLEX
} syn_kind;

// The order of syn_dtype's members means nothing: every rule reads this table.
typedef struct syn_traits {
  uint8_t kind;
  uint8_t width;  // in bytes
  uint8_t digits; // the binary digits of an integer without its sign, or of a float's significand
  uint8_t lanes;  // the dtype whose kernels serve it
  uint8_t real;   // of a complex number's parts, and else the dtype itself
} syn_traits;

extern const syn_traits syn_dtype_traits[SYN_DTYPE_COUNT];

static inline syn_kind syn_kind_of(syn_dtype dtype) {
  return (syn_kind)syn_dtype_traits[dtype].kind;
}
static inline ptrdiff_t syn_width(syn_dtype dtype) { return syn_dtype_traits[dtype].width; }
static inline int syn_digits(syn_dtype dtype) { return syn_dtype_traits[dtype].digits; }
static inline syn_dtype syn_lane_dtype(syn_dtype d) { return (syn_dtype)syn_dtype_traits[d].lanes; }

static inline bool syn_is_float(syn_dtype dtype) { return syn_kind_of(dtype) == SYN_KIND_FLOAT; }
static inline bool syn_is_complex(syn_dtype d) { return syn_kind_of(d) == SYN_KIND_COMPLEX; }
static inline syn_dtype syn_real_dtype(syn_dtype d) { return (syn_dtype)syn_dtype_traits[d].real; }
static inline bool syn_is_signed(syn_dtype dtype) { return syn_kind_of(dtype) == SYN_KIND_SIGNED; }
static inline bool syn_is_unsigned(syn_dtype d) { return syn_kind_of(d) == SYN_KIND_UNSIGNED; }
static inline bool syn_is_half(syn_dtype d) { return syn_is_float(d) && syn_width(d) == 2; }
// A float or a complex number, and so neither an integer nor bool.
static inline bool syn_is_inexact(syn_dtype d) { return syn_kind_of(d) >= SYN_KIND_FLOAT; }
// The complex dtype that `d` promotes to.
static inline syn_dtype syn_complex_dtype(syn_dtype d) {
  return syn_real_dtype(d) == SYN_FP64 ? SYN_COMPLEX128 : SYN_COMPLEX64;
}

// The range of an integer dtype or of bool.
int64_t syn_lowest(syn_dtype dtype);
uint64_t syn_highest(syn_dtype dtype);

syn_status syn_check_dtype(syn_dtype dtype);

// As syn_check_dtype, for an op that has no meaning on complex numbers.
syn_status syn_check_real(syn_dtype dtype);

// Fails where a cast would drop imaginary parts.
syn_status syn_check_cast(syn_dtype from, syn_dtype to);

// The dtype of an op on tensors of dtypes `a` and `b`.
syn_status syn_promote(syn_dtype a, syn_dtype b, syn_dtype *result);
