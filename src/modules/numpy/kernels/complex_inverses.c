// The inverse waves and hyperbolic functions of complex numbers, after Kahan's "Branch Cuts for
// Complex Elementary Functions". Each works on the parts' sizes, and then restores their signs.
#include "kernels/complex_parts.h"
#include "kernels/transcendental.h"
#include "modules/numpy/kernels/complex.h"

// From here up, 1 is lost beside a number, and the formulas' limits take over.
#define FAR 0x1p60

// With p = sqrt(1 - z) and q = sqrt(1 + z), asin z is atan2(x, Re pq) + i asinh(Im p̄q). The
// arccosine has the other angle of that triangle.
static void arc(syn_parts *z, bool is_cosine) {
  syn_parts p, q;
  syn_f64 sides[SYN_PAIRS], logs[SYN_PAIRS], offsets[SYN_PAIRS];
  SYN_EACH_PAIR(i) {
    p.re[i] = 1 - syn_abs_f64(z->re[i]), q.re[i] = 1 + syn_abs_f64(z->re[i]);
    p.im[i] = q.im[i] = syn_abs_f64(z->im[i]);
  }
  syn_complex_sqrt(&p);
  syn_complex_sqrt(&q);
  SYN_EACH_PAIR(i) {
    const syn_f64 a = syn_abs_f64(z->re[i]), b = syn_abs_f64(z->im[i]);
    const syn_u64 is_far = (syn_u64)((a > FAR) | (b > FAR));
    const syn_f64 side = SYN_SELECT(is_far, b, p.re[i] * q.re[i] + p.im[i] * q.im[i]);
    const syn_f64 s = p.re[i] * q.im[i] + p.im[i] * q.re[i];
    // On the imaginary axis the angle is known, even where y is NaN.
    sides[i] = SYN_SELECT(a == 0, SYN_F64(1), side);
    logs[i] = s + s * s / (1 + syn_root(1 + s * s));
    // Far out the answer is ln 2|z|, which is ln |z / 2| + ln 4.
    if (SYN_ANY(is_far)) logs[i] = SYN_SELECT(is_far, syn_modulus(0.5 * a, 0.5 * b), logs[i]);
    offsets[i] = syn_zero_where(~is_far, SYN_F64(1.3862943611198906));
  }
  syn_map_reals(syn_log1p_kernels, logs, logs, NULL);
  syn_map_reals(syn_atan2_kernels, z->re, is_cosine ? sides : z->re, is_cosine ? z->re : sides);
  SYN_EACH_PAIR(i) z->im[i] = syn_with_sign(logs[i] + offsets[i], is_cosine ? -z->im[i] : z->im[i]);
}

static void asin_of(syn_parts *z) { arc(z, false); }
SYN_COMPLEX_KERNELS(asin, asin_of, 1)

static void acos_of(syn_parts *z) { arc(z, true); }
SYN_COMPLEX_KERNELS(acos, acos_of, 1)

static void asinh_of(syn_parts *z) {
  syn_swap_parts(z);
  asin_of(z);
  syn_swap_parts(z);
}
SYN_COMPLEX_KERNELS(asinh, asinh_of, 1)

// The arccosine, turned by a quarter to whichever side is the right half of the plane.
static void acosh_of(syn_parts *z) {
  acos_of(z);
  SYN_EACH_PAIR(i) {
    const syn_f64 angle = z->re[i], log = z->im[i];
    z->re[i] = syn_abs_f64(log), z->im[i] = syn_with_sign(angle, -log);
  }
}
SYN_COMPLEX_KERNELS(acosh, acosh_of, 1)

// atanh z = log1p(4x / |1 - z|²) / 4 + i atan2(2y, 1 - |z|²) / 2.
static void atanh_of(syn_parts *z) {
  syn_f64 logs[SYN_PAIRS], factors[SYN_PAIRS], angles[SYN_PAIRS], widths[SYN_PAIRS];
  SYN_EACH_PAIR(i) {
    const syn_f64 a = syn_abs_f64(z->re[i]), b = syn_abs_f64(z->im[i]), gap = 1 - a;
    logs[i] = 4 * a / (gap * gap + b * b), factors[i] = SYN_F64(0.25);
    angles[i] = b + b, widths[i] = gap * (1 + a) - b * b;
    const syn_u64 is_far = (syn_u64)((a > FAR) | (b > FAR)),
                  is_at_pole = (syn_u64)((gap == 0) & (b < 0x1p-120));
    if (!SYN_ANY(is_far | is_at_pole)) continue;
    // The squares would leave the range. The real part is x / |z|² far out, and ln sqrt(2 / y) at
    // the pole.
    const syn_f64 half = syn_modulus(0.5 * a, 0.5 * b);
    const syn_f64 far = syn_zero_where((syn_u64)(half == INFINITY), 0.25 * a / half / half);
    logs[i] =
        SYN_SELECT(is_far, far, SYN_SELECT(is_at_pole, 1.4142135623730951 / syn_root(b), logs[i]));
    factors[i] = SYN_SELECT(is_far | is_at_pole, SYN_F64(1), factors[i]);
    const syn_u64 is_half_turn = is_far & (syn_u64)((b == INFINITY) | (a + b > 0));
    angles[i] = syn_zero_where(is_half_turn, angles[i]);
    widths[i] = SYN_SELECT(is_half_turn, SYN_F64(-1), widths[i]);
  }
  syn_map_reals(syn_log1p_kernels, logs, logs, NULL);
  syn_map_reals(syn_atan2_kernels, angles, angles, widths);
  SYN_EACH_PAIR(i) {
    z->re[i] = SYN_SELECT(z->re[i] == 0, z->re[i], syn_with_sign(logs[i] * factors[i], z->re[i]));
    z->im[i] = syn_with_sign(0.5 * angles[i], z->im[i]);
  }
}
SYN_COMPLEX_KERNELS(atanh, atanh_of, 1)

static void atan_of(syn_parts *z) {
  syn_swap_parts(z);
  atanh_of(z);
  syn_swap_parts(z);
}
SYN_COMPLEX_KERNELS(atan, atan_of, 1)
