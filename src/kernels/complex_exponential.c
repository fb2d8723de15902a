// The complex exponential, and the waves and hyperbolic functions that are made from it.
#include "kernels/complex.h"
#include "kernels/complex_parts.h"
#include "kernels/transcendental.h"

// Zero even beside an infinity or a NaN, which gives most of C's special values.
__attribute__((noinline)) static syn_f64 times(syn_f64 a, syn_f64 b) {
  return SYN_SELECT((a == 0) | (b == 0), syn_sign_bit(SYN_XOR(a, b)), a * b);
}

typedef enum growth { EXP, SINH, COSH } growth;

// e^x overflows before its product with a small sine does, so e^680 is taken out, up to twice.
#define STEP 680.0
#define EXP_STEP 0x1.05db0a762c9acp+981
#define FIRST_LIMIT 705.0

// Each is (f(x) cos y, g(x) sin y). Leaves cos y and sin y in `waves`.
static void grow(syn_parts *z, growth kind, syn_parts *waves) {
  syn_f64 reduced[SYN_PAIRS], grown[SYN_PAIRS];
  syn_map_reals(syn_cos_kernels, waves->re, z->im, NULL);
  syn_map_reals(syn_sin_kernels, waves->im, z->im, NULL);
  SYN_EACH_PAIR(i) {
    const syn_f64 x = reduced[i] = kind == EXP ? z->re[i] : syn_abs_f64(z->re[i]);
    grown[i] =
        SYN_SELECT(x > FIRST_LIMIT + STEP, x - 2 * STEP, SYN_SELECT(x > FIRST_LIMIT, x - STEP, x));
  }
  syn_map_reals(kind == EXP ? syn_exp_kernels : syn_expm1_kernels, grown, grown, NULL);
  SYN_EACH_PAIR(i) {
    const syn_f64 x = z->re[i], e = grown[i];
    const syn_u64 is_infinite = (syn_u64)(syn_abs_f64(x) == INFINITY);
    syn_f64 cosine = waves->re[i], sine = waves->im[i], f, g;
    if (kind == EXP) {
      // A zero that is only an underflow must not hide an angle that is NaN.
      // NOLINTNEXTLINE(misc-redundant-expression): it is NaN unless the sine is finite
      f = g = e + syn_zero_where(is_infinite, sine - sine);
    } else {
      const syn_f64 inverse = 1 / (e + 1), even = 0.5 * (e + 1 + inverse);
      const syn_f64 odd = syn_with_sign(SYN_SELECT(e > 0x1p60, even, 0.5 * (e + e * inverse)), x);
      f = kind == SINH ? odd : even, g = kind == SINH ? even : odd;
    }
    syn_f64 re = f * cosine, im = g * sine;
    if (SYN_ANY((reduced[i] > FIRST_LIMIT) | (re != re) | (im != im))) {
      const syn_f64 first = SYN_SELECT(reduced[i] > FIRST_LIMIT, SYN_F64(EXP_STEP), SYN_F64(1)),
                    second = SYN_SELECT(reduced[i] > FIRST_LIMIT + STEP, first, SYN_F64(1));
      cosine = SYN_SELECT(is_infinite & (syn_u64)(cosine != cosine), SYN_F64(1), cosine);
      re = times(f, cosine * first) * second, im = times(g, sine * first) * second;
    }
    z->re[i] = re, z->im[i] = im;
  }
}

void syn_complex_exp(syn_parts *z) {
  syn_parts waves;
  grow(z, EXP, &waves);
}
SYN_COMPLEX_KERNELS(exp, syn_complex_exp, 1)

// Near zero, e^x cos y - 1 is expm1(x) cos y - (1 - cos y), and the last is sin² y / (1 + cos y).
static void expm1_of(syn_parts *z) {
  syn_f64 less_one[SYN_PAIRS];
  syn_parts waves;
  syn_map_reals(syn_expm1_kernels, less_one, z->re, NULL);
  grow(z, EXP, &waves);
  SYN_EACH_PAIR(i) {
    const syn_f64 cosine = waves.re[i], sine = waves.im[i];
    z->re[i] = SYN_SELECT((syn_abs_f64(less_one[i]) < 0.75) & (cosine > 0),
                          less_one[i] * cosine - sine * sine / (1 + cosine), z->re[i] - 1);
  }
}
SYN_COMPLEX_KERNELS(expm1, expm1_of, 1)

void syn_complex_sinh(syn_parts *z) {
  syn_parts waves;
  grow(z, SINH, &waves);
}

void syn_complex_cosh(syn_parts *z) {
  syn_parts waves;
  grow(z, COSH, &waves);
}

static void sin_of(syn_parts *z) {
  syn_swap_parts(z);
  syn_complex_sinh(z);
  syn_swap_parts(z);
}
SYN_COMPLEX_KERNELS(sin, sin_of, 1)

static void cos_of(syn_parts *z) {
  syn_swap_parts(z);
  syn_complex_cosh(z);
  SYN_EACH_PAIR(i) z->im[i] = -z->im[i];
}
SYN_COMPLEX_KERNELS(cos, cos_of, 1)

// Kahan's formula, from "Branch Cuts for Complex Elementary Functions", stays accurate at the
// poles.
static void tanh_of(syn_parts *z) {
  syn_f64 grown[SYN_PAIRS], tangents[SYN_PAIRS];
  SYN_EACH_PAIR(i) grown[i] = syn_abs_f64(z->re[i]);
  syn_map_reals(syn_expm1_kernels, grown, grown, NULL);
  syn_map_reals(syn_tan_kernels, tangents, z->im, NULL);
  SYN_EACH_PAIR(i) {
    const syn_f64 x = z->re[i], y = z->im[i], e = grown[i], inverse = 1 / (e + 1);
    const syn_f64 t = syn_zero_where(
        // NOLINTNEXTLINE(misc-redundant-expression): a test for NaN
        (syn_u64)((syn_abs_f64(x) == INFINITY) & (tangents[i] != tangents[i])), tangents[i]);
    const syn_f64 sinh = 0.5 * (e + e * inverse), stretch = 1 + t * t;
    const syn_f64 divisor = 1 + stretch * sinh * sinh;
    const syn_u64 is_far = (syn_u64)(e > 0x1p32);
    const syn_f64 re = SYN_SELECT(is_far, t - t + 1, stretch * (sinh + inverse) * sinh / divisor);
    const syn_f64 im =
        SYN_SELECT(is_far, 4 * t * inverse, t) / SYN_SELECT(is_far, stretch, divisor);
    z->re[i] = SYN_SELECT(x == 0, x, syn_with_sign(re, x));
    z->im[i] = SYN_SELECT(y == 0, y, SYN_SELECT(is_far, im * inverse, im));
  }
}
SYN_COMPLEX_KERNELS(tanh, tanh_of, 1)

static void tan_of(syn_parts *z) {
  syn_swap_parts(z);
  tanh_of(z);
  syn_swap_parts(z);
}
SYN_COMPLEX_KERNELS(tan, tan_of, 1)
