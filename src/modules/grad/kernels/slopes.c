// Each of these activations is x times the function of a symmetric distribution, so its slopes at x
// and -x add up to 1. A tail is the slope at minus a size, which must not be lost in a sum. Each
// step is taken on four vectors in turn, which share its constant and hide each other's latency.
#include "modules/grad/kernels/chain.h"

#include "kernels/floats.h"

#define LOG2_E 1.44269504f

typedef syn_f32 block[4];

SYN_INLINE void polynomial(block sum, const block x, const volatile float *coefficients,
                           ptrdiff_t count) {
  sum[0] = sum[1] = sum[2] = sum[3] = SYN_F32(coefficients[0]);
  SYN_UNROLL for (ptrdiff_t power = 1; power < count; power++) {
    const syn_f32 coefficient = SYN_F32(coefficients[power]);
    SYN_FOUR(i) {
      sum[i] = sum[i] * x[i] + coefficient;
      SYN_PIN(sum[i]);
    }
  }
}

// 2^x for x up to 0, keeping NaN. From -126.5 down the exponent field is 0, and so is the result.
SYN_INLINE void power_of_two(block x) {
  static const float series[] = {0.0013264727f, 0.009671513f, 0.055507336f,
                                 0.24022242f,   0.693147f,    1};
  const syn_f32 shifter = SYN_F32(0x1.8p23f + 127);
  block shifted, rest;
  SYN_FOUR(i) {
    const syn_f32 clamped = syn_larger(SYN_F32(-127), x[i]);
    shifted[i] = clamped + shifter;
    rest[i] = clamped - (shifted[i] - shifter);
    SYN_PIN(rest[i]);
  }
  polynomial(x, rest, series, SYN_COUNT(series));
  SYN_FOUR(i) x[i] *= (syn_f32)((syn_u32)shifted[i] << 23);
}

// Every tail is 0 at 100, whereas infinity would make it NaN.
SYN_INLINE syn_f32 size_at(const float *x) {
  return syn_at_most_f32(syn_abs_f32(syn_load(x)), 100);
}

// For x sigmoid(linear x + cubic x^3).
SYN_INLINE void gated_tails(block tails, const float *x, float linear, float cubic) {
  block small;
  SYN_FOUR(i) {
    const syn_f32 size = size_at(x + 4 * i);
    small[i] = cubic > 0 ? size * (size * size * (cubic * -LOG2_E) + linear * -LOG2_E)
                         : size * (linear * -LOG2_E);
  }
  power_of_two(small);
  SYN_FOUR(i) {
    const syn_f32 size = size_at(x + 4 * i), share = 1 / (1 + small[i]);
    const syn_f32 rate = cubic > 0 ? size * (size * size * (3 * cubic) + linear) : size * linear;
    tails[i] = small[i] * share * (1 - rate * share);
  }
}

// The normal tail is the density times a polynomial (Abramowitz and Stegun, 26.2.17, good to
// 7.5e-8), so one exponential serves both terms.
SYN_INLINE void gelu_tails(block tails, const float *x) {
  static const float series[] = {1.330274429f, -1.821255978f, 1.781477937f, -0.356563782f,
                                 0.31938153f};
  block t, ratio;
  SYN_FOUR(i) {
    const syn_f32 size = size_at(x + 4 * i);
    tails[i] = size * size * (-LOG2_E / 2);
  }
  power_of_two(tails);
  SYN_FOUR(i) t[i] = 1 / (1 + 0.2316419f * size_at(x + 4 * i));
  polynomial(ratio, t, series, SYN_COUNT(series));
  SYN_FOUR(i) tails[i] *= (ratio[i] * t[i] - size_at(x + 4 * i)) * 0.39894228f;
}

SYN_INLINE void slopes(float *out, const float *x, syn_activation activation) {
  block tails;
  if (activation == SYN_ACTIVATION_GELU)
    gelu_tails(tails, x);
  else if (activation == SYN_ACTIVATION_SILU)
    gated_tails(tails, x, 1, 0);
  else
    gated_tails(tails, x, 1.59576912f, 0.0713548163f);
  SYN_FOUR(i) syn_store(out + 4 * i, SYN_SELECT(syn_load(x + 4 * i) > 0, 1 - tails[i], tails[i]));
}

#define SLOPE(name, activation)                                                                    \
  SYN_BLOCK_KERNEL(name, 4, slopes((float *)out, (const float *)a, activation))
SLOPE(silu_slope, SYN_ACTIVATION_SILU)
SLOPE(gelu_slope, SYN_ACTIVATION_GELU)
SLOPE(gelu_tanh_slope, SYN_ACTIVATION_GELU_TANH)

syn_map_kernel *syn_slope_kernel(syn_activation activation) {
  switch (activation) {
  case SYN_ACTIVATION_SILU: return silu_slope;
  case SYN_ACTIVATION_GELU: return gelu_slope;
  case SYN_ACTIVATION_GELU_TANH: return gelu_tanh_slope;
  default: return NULL;
  }
}
