#include "kernels/transcendental.h"

#include "kernels/complex.h"
#include "kernels/elementary.h"
#include "kernels/ordinary.h"
#include "kernels/waves.h"

#define KERNEL(name, type, size)                                                                   \
  SYN_COMPACT_UNARY(name##_##type, size, (v128_t)syn_##name##_##type((syn_##type)a))
#define FUNCTION(name)                                                                             \
  KERNEL(name, f32, 4)                                                                             \
  KERNEL(name, f64, 8)                                                                             \
  syn_kernel_table syn_##name##_kernels = {SYN_FLOATS(name), SYN_COMPLEXES(name)};

FUNCTION(expm1)
FUNCTION(log1p)
FUNCTION(log2)

#define FAST_KERNEL(name, type, size)                                                              \
  SYN_VECTOR_FN(name##_##type##_test, (v128_t)syn_has_normal_##name##_##type((syn_##type)a))       \
  SYN_VECTOR_FN(name##_##type##_ordinary, (v128_t)syn_normal_##name##_##type((syn_##type)a))       \
  SYN_VECTOR_FN(name##_##type##_general, (v128_t)syn_##name##_##type((syn_##type)a))               \
  SYN_BLOCK_KERNEL(name##_##type, size,                                                            \
                   syn_map_ordinary(out, a, a, size, name##_##type##_test,                         \
                                    name##_##type##_ordinary, name##_##type##_general))

FAST_KERNEL(exp, f32, 4)
FAST_KERNEL(exp, f64, 8)
syn_kernel_table syn_exp_kernels = {SYN_FLOATS(exp), SYN_COMPLEXES(exp)};

FAST_KERNEL(log, f32, 4)
KERNEL(log, f64, 8)
syn_kernel_table syn_log_kernels = {SYN_FLOATS(log), SYN_COMPLEXES(log)};

SYN_UNARY(tanh_f32, 4, (v128_t)syn_tanh_f32((syn_f32)a))
KERNEL(tanh, f64, 8)
syn_kernel_table syn_tanh_kernels = {SYN_FLOATS(tanh), SYN_COMPLEXES(tanh)};

KERNEL(erf, f32, 4)
KERNEL(erf, f64, 8)
syn_kernel_table syn_erf_kernels = {SYN_FLOATS(erf)};

typedef enum wave { SINE, COSINE, TANGENT } wave;

__attribute__((noinline)) static syn_f64 mend_huge_angles(syn_f64 x, syn_f64 y, wave kind) {
  for (int i = 0; i < 2; i++)
    if (fabs(x[i]) >= SYN_HUGE_ANGLE)
      y[i] = (kind == SINE ? sin : kind == COSINE ? cos : tan)(x[i]);
  return y;
}

SYN_INLINE syn_f64 wave_of(syn_f64 x, wave kind, bool is_precise) {
  syn_f64 y;
  if (kind == TANGENT)
    y = is_precise ? syn_tangent_f64(x)
                   : syn_quick_sine(x, false, false) / syn_quick_sine(x, true, false);
  else
    y = is_precise ? syn_sine_f64(x, kind == COSINE) : syn_quick_sine(x, kind == COSINE, false);
  return SYN_ANY(syn_abs_f64(x) >= SYN_HUGE_ANGLE) ? mend_huge_angles(x, y, kind) : y;
}

// fp32 goes through fp64 lanes, where the reduction loses nothing.
#define WAVE(name, kind)                                                                           \
  SYN_COMPACT_UNARY(                                                                               \
      name##_f32, 4,                                                                               \
      syn_joined_f32(wave_of(syn_low_f64(a), kind, false), wave_of(syn_high_f64(a), kind, false))) \
  SYN_COMPACT_UNARY(name##_f64, 8, (v128_t)wave_of((syn_f64)a, kind, true))                        \
  syn_kernel_table syn_##name##_kernels = {SYN_FLOATS(name), SYN_COMPLEXES(name)};

WAVE(sin, SINE)
WAVE(cos, COSINE)
WAVE(tan, TANGENT)

typedef syn_f64 wide_fn(syn_f64 a, syn_f64 b);

// Two fp32 at a time in fp64 lanes, whose spare digits absorb the errors of a plain formula.
SYN_INLINE void widened_block(char *out, const char *a, const char *b, wide_fn *function) {
  for (ptrdiff_t at = 0; at < SYN_BLOCK * 4; at += 8) {
    const syn_f64 y = function(syn_low_f64(wasm_v128_load64_zero(a + at)),
                               syn_low_f64(wasm_v128_load64_zero(b + at)));
    wasm_v128_store64_lane(out + at, wasm_f32x4_demote_f64x2_zero((v128_t)y), 0);
  }
}

SYN_INLINE syn_f64 angle(syn_f64 y, syn_f64 x) {
  const syn_f64 height = syn_abs_f64(y), width = syn_abs_f64(x);
  const syn_u64 is_steep = (syn_u64)(height > width);
  const syn_f64 ratio = SYN_SELECT(is_steep, width, height) / SYN_SELECT(is_steep, height, width);
  // Two zeros, and two infinities, have an angle though they have no ratio.
  const syn_f64 q = SYN_SELECT(height == width, SYN_SELECT(height == 0, height, SYN_F64(1)), ratio);
  syn_f64 t =
      q + q * (q * q) *
              SYN_POLYNOMIAL_F64(q * q, 0.0029206924261678526, -0.01636792877585047,
                                 0.04321186205131825, -0.07552214387683882, 0.10666004684821734,
                                 -0.14211055315095883, 0.19993772835047258, -0.3333315273602479);
  t = SYN_SELECT(is_steep, 1.5707963267948966 - t, t);
  t = SYN_SELECT((syn_u64)x != (syn_u64)width, 3.141592653589793 - t, t);
  return SYN_XOR(t, SYN_XOR(y, height));
}

SYN_BLOCK_KERNEL(atan2_f32, 4, widened_block(out, a, b, angle))

// The angle is some eighths of a turn, and then the arctangent of a ratio up to 0.6 either way.
SYN_INLINE syn_f64 precise_angle(syn_f64 y, syn_f64 x) {
  const syn_f64 height = syn_abs_f64(y), width = syn_abs_f64(x);
  const syn_u64 is_steep = (syn_u64)(height > width),
                is_left = (syn_u64)((syn_u64)x != (syn_u64)width);
  const syn_f64 small = SYN_SELECT(is_steep, width, height),
                large = SYN_SELECT(is_steep, height, width);
  // Two zeros, and two infinities, have an angle though they have no ratio.
  const syn_u64 is_even = (syn_u64)(small == large),
                is_wide = (syn_u64)(small > 0.6 * large) | (is_even & (syn_u64)(large > 0));
  const syn_f64 scale = SYN_SELECT(large > 1, SYN_F64(0.5), SYN_F64(1));
  const syn_f64 ratio = SYN_SELECT(is_wide, (small - large) * scale, small) /
                        SYN_SELECT(is_wide, small * scale + large * scale, large);
  const syn_f64 t = SYN_XOR((syn_f64)((syn_u64)ratio & ~is_even), (is_steep ^ is_left) << 63),
                z = t * t;
  syn_f64 eighths = (syn_f64)(is_wide & (syn_u64)SYN_F64(1));
  eighths = SYN_SELECT(is_steep, 2 - eighths, eighths);
  eighths = SYN_SELECT(is_left, 4 - eighths, eighths);
  const syn_wide sum = syn_wide_sum(eighths * 0x1.921fb54442d18p-1, t);
  const syn_f64 rest =
      t * z *
      SYN_POLYNOMIAL_F64(z, -0.0034000477122942585, 0.01282771089569313, -0.02496781084070051,
                         0.03506547163559254, -0.04199552245443869, 0.047290981425479765,
                         -0.05257829752633618, 0.05881724334572272, -0.06666613848324594,
                         0.07692304632063282, -0.09090908974706324, 0.11111111108445607,
                         -0.14285714285682188, 0.19999999999999848, -0.3333333333333333);
  return SYN_XOR(sum.high + (sum.low + eighths * 0x1.1a62633145c07p-55 + rest), SYN_XOR(y, height));
}

SYN_COMPACT_BINARY(atan2_f64, 8, (v128_t)precise_angle((syn_f64)a, (syn_f64)b))
syn_kernel_table syn_atan2_kernels = {SYN_FLOATS(atan2)};
