#include "modules/numpy/kernels/real_functions.h"

#include "kernels/elementary.h"
#include "kernels/ordinary.h"

#define NAME(name) name##_f32
#define CORE(name) syn_##name##_f32
#define LANES(name) wasm_f32x4_##name
#define REAL float
#define VECTOR syn_f32
#define BITS syn_u32
#define FRACTION 23
#define BIAS 127
#define LEAST_NORMAL 0x1p-126f
#define HALF_PI_LOW (-4.371139e-08f)
#define ERFC_LIMIT 10.25f
#define CBRT_GUESS(x) SYN_POLYNOMIAL_F32(x, 0.056584775f, -0.11544109f, 0.3337592f, 1.0000614f)
#define EXP2_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F32(x, 0.00015461448f, 0.0013390867f, 0.009618057f, 0.05550357f, 0.2402265f,      \
                     0.6931472f)
#define SINH_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F32(x, 2.8062905e-06f, 0.000198381f, 0.008333339f, 0.16666667f)
#define ASIN_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F32(x, 0.033805747f, 0.01707786f, 0.031116156f, 0.04459803f, 0.07500099f,         \
                     0.16666666f)
#define ATAN_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F32(x, 0.0335173f, -0.07640601f, 0.10865371f, -0.14266133f, 0.19999418f,          \
                     -0.3333333f)
#define SINC_SERIES(x) SYN_POLYNOMIAL_F32(x, 0.025000528f, -0.19057389f, 0.81173354f, -0.144934f)
#define ERFC_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F32(x, 1.358355f, 5.1219425f, -1.2014079f, 4.3737698f, -3.823592f, 3.4268808f,    \
                     -2.6177573f, 1.7090176f, -0.90821373f, 0.3196765f)
#include "modules/numpy/kernels/real_functions.inc"

#define NAME(name) name##_f64
#define CORE(name) syn_##name##_f64
#define LANES(name) wasm_f64x2_##name
#define REAL double
#define VECTOR syn_f64
#define BITS syn_u64
#define FRACTION 52
#define BIAS 1023
#define LEAST_NORMAL 0x1p-1022
#define HALF_PI_LOW 6.123233995736766e-17
#define ERFC_LIMIT 27.5
#define CBRT_GUESS(x) SYN_POLYNOMIAL_F64(x, 0.056584775, -0.11544109, 0.3337592, 1.0000614)
#define EXP2_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F64(x, 4.4558180309131894e-10, 7.0725862145606216e-09, 1.0178057086967843e-07,    \
                     1.3215442586429446e-06, 1.5252733841558449e-05, 0.00015403530441738847,       \
                     0.0013333558146406469, 0.009618129107606887, 0.055504108664821625,            \
                     0.24022650695910097, 0.6931471805599453)
#define SINH_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F64(x, 7.746183786252816e-13, 1.605767946801234e-10, 2.5052117697660347e-08,      \
                     2.755731919137273e-06, 0.0001984126984132422, 0.008333333333333299,           \
                     0.16666666666666666)
#define ASIN_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F64(x, 0.02887836274645239, -0.01503216259925031, 0.017518833979538666,           \
                     0.005413184483715509, 0.01033337215296726, 0.011477517005507167,              \
                     0.01397138708310213, 0.017352380709839098, 0.022372173467043486,              \
                     0.03038194412500875, 0.04464285714653523, 0.0749999999999834,                 \
                     0.16666666666666669)
#define ATAN_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F64(x, -0.0034000477122942585, 0.01282771089569313, -0.02496781084070051,         \
                     0.03506547163559254, -0.04199552245443869, 0.047290981425479765,              \
                     -0.05257829752633618, 0.05881724334572272, -0.06666613848324594,              \
                     0.07692304632063282, -0.09090908974706324, 0.11111111108445607,               \
                     -0.14285714285682188, 0.19999999999999848, -0.3333333333333333)
#define SINC_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F64(x, 2.45918692848767e-07, -6.972961128185442e-06, 0.00014842817836379502,      \
                     -0.002346080963525959, 0.026147847813081743, -0.1907518241219414,             \
                     0.8117424252833519, -0.14493406684822643)
#define ERFC_SERIES(x)                                                                             \
  SYN_POLYNOMIAL_F64(                                                                              \
      x, 0.006659990796658059, 0.036319947337124334, 0.07219875037559552, 0.04536330808060536,     \
      -0.03135784298837964, -0.01833919099549046, 0.05451583610948222, -0.021542030319900783,      \
      -0.07840888140716842, 0.1167312665362499, 0.017357070542603163, -0.2572722032001773,         \
      0.34846873368666176, -0.014433410362171467, -0.8315857770272859, 1.9979701816928959,         \
      -3.10887118826129, 3.8017047740469154, -3.8934594144799197, 3.4292867056171996,              \
      -2.616639497776068, 1.7090454086998865, -0.9082173612736133, 0.3196764514059495)
#include "modules/numpy/kernels/real_functions.inc"

// What the difference loses in rounding would be a relative error of the exponential.
__attribute__((noinline)) static syn_f64 logaddexp_f64(syn_f64 x, syn_f64 y) {
  const syn_f64 most = larger_f64(x, y), least = smaller_f64(y, x);
  const syn_f64 gap = (syn_f64)((syn_u64)(least - most) & (syn_u64)(x != y)), part = gap - least;
  const syn_f64 lost = least - (gap - part) - (most + part);
  const pair_f64 exponent = {larger_f64(gap, SYN_F64(-750)),
                             (syn_f64)((syn_u64)lost & (syn_u64)((gap > -750) & (gap < 0)))};
  syn_f64 shifted;
  const pair_f64 parts = exp_of_pair_f64(exponent, &shifted),
                 e = exact_sum_f64(parts.high, parts.low);
  return most +
         log1p_of_pair_f64((pair_f64){scaled_f64(e.high, shifted), scaled_f64(e.low, shifted)},
                           SYN_F64(0));
}

// ln(1 + e^-gap) to nine digits, as 2 atanh(e^-gap / (2 + e^-gap)).
SYN_INLINE syn_f64 short_softplus(syn_f64 gap) {
  const double shifter = 0x1.8p52 + 1023;
  const syn_f64 t = syn_at_most_f64(gap, 200) * -1.4426950408889634;
  const syn_f64 shifted = t + shifter, r = t - (shifted - shifter);
  const syn_f64 e =
      syn_power_of_two_f64(shifted) *
      SYN_POLYNOMIAL_F64(r, 1.5303702451919612e-05, 0.00015461447461298118, 0.0013333478467158547,
                         0.009618056669891503, 0.05550410906331985, 0.24022650922342711,
                         0.6931471805568316, 1);
  const syn_f64 s = e / (e + 2);
  return s * SYN_POLYNOMIAL_F64(s * s, 0.2440940336584708, 0.2139426743760365, 0.28620623401342543,
                                0.39998694812089935, 0.6666667925329474, 1.9999999998040103);
}

// Where the logarithm nearly cancels the larger operand, nine digits are too few.
SYN_INLINE syn_f32 logaddexp_f32(syn_f32 x, syn_f32 y) {
  const v128_t most = (v128_t)larger_f32(x, y), least = (v128_t)smaller_f32(y, x);
  const syn_f64 a = syn_low_f64(most), b = syn_low_f64(least);
  const syn_f64 c = syn_high_f64(most), d = syn_high_f64(least);
  const syn_f32 sum = (syn_f32)syn_joined_f32(a + short_softplus(a - b), c + short_softplus(c - d));
  // Two equal infinities give NaN above, and so take the long way too.
  const v128_t is_good = (v128_t)(syn_abs_f32(sum) * 128 >= -(syn_f32)most);
  if (wasm_i32x4_all_true(is_good)) return sum;
  return SYN_SELECT(is_good, sum, syn_joined_f32(logaddexp_f64(a, b), logaddexp_f64(c, d)));
}

#define KERNEL(name, type, size, second, ...)                                                      \
  SYN_VECTOR_FN(name##_##type##_vector, (v128_t)name##_##type(__VA_ARGS__))                        \
  SYN_BLOCK_FN(name##_##type##_block,                                                              \
               syn_map_rolled(out, a, second, size, name##_##type##_vector))                       \
  void syn_##name##_##type##_kernel(const syn_map_run *run) {                                      \
    syn_for_blocks(run, size, name##_##type##_block);                                              \
  }
#define UNARY(name) KERNEL(name, f32, 4, a, (syn_f32)a) KERNEL(name, f64, 8, a, (syn_f64)a)
#define BINARY(name)                                                                               \
  KERNEL(name, f32, 4, b, (syn_f32)a, (syn_f32)b) KERNEL(name, f64, 8, b, (syn_f64)a, (syn_f64)b)

// In fp32, these cheap ones have a shorter formula for the vectors `a` and `b` that pass a test.
#define FAST(name, second, test, ordinary, ...)                                                    \
  SYN_VECTOR_FN(name##_test, (v128_t)(test))                                                       \
  SYN_VECTOR_FN(name##_ordinary, (v128_t)(ordinary))                                               \
  SYN_VECTOR_FN(name##_general, (v128_t)name##_f32(__VA_ARGS__))                                   \
  SYN_BLOCK_FN(name##_block,                                                                       \
               syn_map_ordinary(out, a, second, 4, name##_test, name##_ordinary, name##_general))  \
  void syn_##name##_f32_kernel(const syn_map_run *run) { syn_for_blocks(run, 4, name##_block); }

SYN_INLINE syn_f32 squares(v128_t a, v128_t b) {
  return (syn_f32)a * (syn_f32)a + (syn_f32)b * (syn_f32)b;
}

// From 2^-64 to 2^64, by one comparison of the bits.
SYN_INLINE v128_t is_moderate(syn_f32 x) { return (v128_t)((syn_u32)x - (63U << 23) < 128U << 23); }

FAST(log10, a, syn_has_normal_log_f32((syn_f32)a),
     join_log10_f32(syn_split_normal_log_f32((syn_f32)a)), (syn_f32)a)
KERNEL(log10, f64, 8, a, (syn_f64)a)
FAST(exp2, a, syn_abs_f32((syn_f32)a) < 125, normal_exp2_f32((syn_f32)a), (syn_f32)a)
KERNEL(exp2, f64, 8, a, (syn_f64)a)
FAST(hypot, b, is_moderate(squares(a, b)), root_f32(squares(a, b)), (syn_f32)a, (syn_f32)b)
KERNEL(hypot, f64, 8, b, (syn_f64)a, (syn_f64)b)
UNARY(cbrt)
UNARY(sinh)
UNARY(cosh)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)
UNARY(erfc)
UNARY(sinc)
UNARY(deg2rad)
UNARY(rad2deg)
BINARY(logaddexp)
