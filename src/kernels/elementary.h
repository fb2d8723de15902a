// Elementary functions on vectors. None fuses a multiply with an add, so all hosts get the same
// bits, and no lane's result depends on its neighbours. docs/accuracy.md has the measured errors.
#pragma once

#include "kernels/reals.h"
#include <math.h>

#define NAME(name) syn_##name##_f32
#define REAL float
#define VECTOR syn_f32
#define BITS syn_u32
#define FRACTION 23
#define BIAS 127
#define LEAST_NORMAL 0x1p-126f
#define LN2_HIGH 0x1.62ep-1f
#define LN2_LOW 0x1.0bfbe8p-15f
#define EXP_SERIES(r)                                                                              \
  SYN_POLYNOMIAL_F32(r, 0.0013882507f, 0.008366596f, 0.0416672f, 0.16666543f, 0.49999997f)
#define LOG_SERIES(z) SYN_POLYNOMIAL_F32(z, 0.29872152f, 0.39977527f, 0.66666776f)
#include "kernels/exp_log.inc"

#define NAME(name) syn_##name##_f64
#define REAL double
#define VECTOR syn_f64
#define BITS syn_u64
#define FRACTION 52
#define BIAS 1023
#define LEAST_NORMAL 0x1p-1022
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define EXP_SERIES(r)                                                                              \
  SYN_POLYNOMIAL_F64(r, 1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,          \
                     1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24,        \
                     1.0 / 6, 0.5)
#define LOG_SERIES(z)                                                                              \
  SYN_POLYNOMIAL_F64(z, 2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9,       \
                     2.0 / 7, 2.0 / 5, 2.0 / 3)
#include "kernels/exp_log.inc"

// 2^x for normal results, to about 2 ULP: for formulas that damp its error.
SYN_INLINE syn_f32 syn_rough_exp2_f32(syn_f32 x) {
  const syn_f32 shifted = x + (0x1.8p23f + 127), r = x - (shifted - (0x1.8p23f + 127));
  return syn_power_of_two_f32(shifted) * SYN_POLYNOMIAL_F32(r, 0.0013264727f, 0.009671513f,
                                                            0.055507336f, 0.24022242f, 0.693147f,
                                                            1);
}

SYN_INLINE syn_f32 syn_tanh_f32(syn_f32 x) {
  const syn_f32 size = syn_abs_f32(x), a = syn_at_most_f32(size, 10), z = a * a;
  const syn_f32 near = a + a * z *
                               SYN_POLYNOMIAL_F32(z, 0.0013039598f, -0.006860056f, 0.020904128f,
                                                  -0.05372149f, 0.1333036f, -0.33333212f);
  const syn_f32 far = 1 - 2 / (syn_rough_exp2_f32(a * 2.88539008f) + 1);
  return SYN_XOR(SYN_SELECT(a < 0.9f, near, far), SYN_XOR(x, size));
}

SYN_INLINE syn_f64 syn_tanh_f64(syn_f64 x) {
  const syn_f64 size = syn_abs_f64(x), e = syn_expm1_f64(syn_at_most_f64(size + size, 44));
  return SYN_XOR(e / (e + 2), SYN_XOR(x, size));
}

SYN_INLINE syn_f32 syn_erf_f32(syn_f32 x) {
  const syn_f32 size = syn_abs_f32(x), a = syn_at_most_f32(size, 4);
  const syn_f32 near =
      a + a * SYN_POLYNOMIAL_F32(a * a, -0.0006090379f, 0.005011967f, -0.026778912f, 0.11282141f,
                                 -0.37612525f, 0.12837915f);
  const syn_f32 far =
      1 - syn_rough_exp2_f32(a * SYN_POLYNOMIAL_F32(a, 0.00030895867f, -0.004640358f, 0.03303068f,
                                                    -0.15187323f, -0.91713744f, -1.6281053f));
  return SYN_XOR(SYN_SELECT(a < 0.9f, near, far), SYN_XOR(x, size));
}

SYN_INLINE syn_f64 syn_erf_f64(syn_f64 x) {
  const syn_f64 size = syn_abs_f64(x), a = syn_at_most_f64(size, 6);
  const syn_f64 near =
      a + a * SYN_POLYNOMIAL_F64(
                  a * a, -7.798543850549947e-10, 1.3721520406351094e-08, -1.6208829856810202e-07,
                  1.6447471190594618e-06, -1.4924740785377576e-05, 0.00012055295112667001,
                  -0.0008548325982543225, 0.005223977607269946, -0.026866170643256995,
                  0.1128379167094513, -0.37612638903183543, 0.12837916709551256);
  const syn_f64 far =
      1 - syn_normal_exp_f64(SYN_POLYNOMIAL_F64(
              a - 1, -4.784138794107014e-12, 1.1756291244225367e-10, -1.3019201033622317e-09,
              8.419664887250825e-09, -3.3013941449174867e-08, 5.701020332559902e-08,
              2.067194094327764e-07, -2.134585285128484e-06, 9.67405896444351e-06,
              -2.720095113932413e-05, 2.6297375124214334e-05, 0.00023731604488850123,
              -0.001977901117529822, 0.010033825163216803, -0.04156109802356125,
              -0.8431072563594868, -2.6389675142347744, -1.8496055099332482));
  return SYN_XOR(SYN_SELECT(a < 1, near, far), SYN_XOR(x, size));
}

// Angles from here up are left to the C library, whose reduction is exact.
#define SYN_HUGE_ANGLE 0x1p23

// sin x, or cos x = sin(x + pi/2), for |x| below SYN_HUGE_ANGLE. Pi is cut into parts short enough
// that their multiples are exact. The result is good to 2 ULP, or unless `is_precise` only for
// fp32.
SYN_INLINE syn_f64 syn_quick_sine(syn_f64 x, bool is_cosine, bool is_precise) {
  const syn_f64 size = syn_abs_f64(x), turns = size * 0.3183098861837907;
  const syn_f64 shifted = (is_cosine ? turns + 0.5 : turns) + 0x1.8p52, whole = shifted - 0x1.8p52;
  const syn_f64 n = is_cosine ? whole - 0.5 : whole, head = size - n * 0x1.921fb54p+1;
  const syn_f64 r = is_precise
                        ? head - n * 0x1.10b461p-29 - n * 0x1.a62633p-57 - n * 0x1.45c06e0e68948p-85
                        : head - n * 0x1.10b4611a62633p-29;
  const syn_f64 z = r * r;
  const syn_f64 series =
      is_precise ? SYN_POLYNOMIAL_F64(z, 1 / 51090942171709440000.0, -1 / 121645100408832000.0,
                                      1 / 355687428096000.0, -1 / 1307674368000.0, 1 / 6227020800.0,
                                      -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120) *
                           z -
                       1.0 / 6
                 : SYN_POLYNOMIAL_F64(z, 2.6057806509149434e-06, -0.00019809602908435128,
                                      0.00833306624618243, -0.16666659550432317);
  const syn_f64 sine = SYN_XOR(r + r * z * series, (syn_u64)shifted << 63);
  return is_cosine ? sine : SYN_XOR(sine, SYN_XOR(x, size));
}
