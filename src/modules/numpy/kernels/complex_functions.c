// Complex functions that are a step away from the core's.
#include "kernels/complex_parts.h"
#include "modules/numpy/kernels/complex.h"

#define LN2 0.6931471805599453

static void sinh_of(syn_parts *z) { syn_complex_sinh(z); }
SYN_COMPLEX_KERNELS(sinh, sinh_of, 1)

static void cosh_of(syn_parts *z) { syn_complex_cosh(z); }
SYN_COMPLEX_KERNELS(cosh, cosh_of, 1)

static void log10_of(syn_parts *z) { syn_complex_log_in(z, 2.302585092994046); }
SYN_COMPLEX_KERNELS(log10, log10_of, 1)

SYN_INLINE syn_f64 nearest(syn_f64 x) { return (syn_f64)wasm_f64x2_nearest((v128_t)x); }
SYN_INLINE syn_f64 two_to(syn_f64 n) { return (syn_f64)((syn_u64)(n + (0x1p52 + 1023)) << 52); }

// In three factors, so that each is a normal number.
SYN_INLINE syn_f64 times_two_to(syn_f64 x, syn_f64 n) {
  const syn_f64 third = nearest(n * (1.0 / 3));
  return x * two_to(third) * two_to(third) * two_to(n - 2 * third);
}

// The whole part of x is applied exactly. A tiny y is lifted, so that y ln 2 keeps its digits.
static void exp2_of(syn_parts *z) {
  syn_parts exponents;
  SYN_EACH_PAIR(i) {
    const syn_f64 x = z->re[i], y = z->im[i];
    const syn_f64 whole = syn_zero_where(~(syn_u64)(syn_abs_f64(x) < 2500), nearest(x));
    const syn_f64 lift = syn_zero_where(~(syn_u64)(syn_abs_f64(y) < 0x1p-900), SYN_F64(64));
    exponents.re[i] = whole, exponents.im[i] = whole - lift;
    z->re[i] = (x - whole) * LN2, z->im[i] = y * two_to(lift) * LN2;
  }
  syn_complex_exp(z);
  SYN_EACH_PAIR(i) {
    z->re[i] = times_two_to(z->re[i], exponents.re[i]);
    z->im[i] = times_two_to(z->im[i], exponents.im[i]);
  }
}
SYN_COMPLEX_KERNELS(exp2, exp2_of, 1)

SYN_UNARY_TEST(is_inf_f32, 4, (v128_t)(syn_abs_f32((syn_f32)a) == INFINITY))
SYN_UNARY_TEST(is_inf_f64, 8, (v128_t)(syn_abs_f64((syn_f64)a) == INFINITY))
void syn_is_inf_c64(const syn_map_run *run) { syn_test_parts(run, is_inf_f32, 8, false); }
void syn_is_inf_c128(const syn_map_run *run) { syn_test_parts(run, is_inf_f64, 16, false); }
