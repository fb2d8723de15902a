// The sine, cosine and tangent of fp64, within one unit in the last place, below SYN_HUGE_ANGLE.
#pragma once

#include "kernels/wide.h"

// Of what is left of an angle after whole quarter turns, whose count is in the low bits of `turns`.
typedef struct syn_quadrant {
  syn_wide sine, cosine;
  syn_u64 turns;
} syn_quadrant;

// Pi / 2 is cut into parts short enough that their multiples are exact.
SYN_INLINE syn_quadrant syn_quadrant_of(syn_f64 size) {
  const syn_f64 shifted = size * 0.6366197723675814 + 0x1.8p52, n = shifted - 0x1.8p52;
  const syn_wide first = syn_wide_sum(size - n * 0x1.921fb54p+0, n * -0x1.10b461p-30);
  const syn_wide second = syn_wide_sum(first.high, n * -0x1.a62633p-58);
  const syn_f64 r = second.high, tail = first.low + second.low - n * 0x1.45c06e0e68948p-86,
                z = r * r;
  const syn_f64 odd =
      SYN_POLYNOMIAL_F64(z, 1 / 355687428096000.0, -1 / 1307674368000.0, 1 / 6227020800.0,
                         -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120);
  const syn_f64 even =
      SYN_POLYNOMIAL_F64(z, 1 / 20922789888000.0, -1 / 87178291200.0, 1.0 / 479001600,
                         -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24);
  const syn_f64 head = syn_head_of(r), lost = (r - head) * (r + head) + (head * head - z);
  const syn_wide cosine = syn_wide_sum(SYN_F64(1), z * -0.5);
  return (syn_quadrant){
      {r, r * z * -(1.0 / 6) + (r * (z * z * odd - lost * (1.0 / 6)) + tail * cosine.high)},
      {cosine.high, cosine.low + (z * z * even - r * tail - 0.5 * lost)},
      (syn_u64)shifted};
}

SYN_INLINE syn_wide syn_select_wide(syn_u64 is_odd, syn_wide odd, syn_wide even) {
  const syn_u64 mask = 0 - (is_odd & 1);
  return (syn_wide){SYN_SELECT(mask, odd.high, even.high), SYN_SELECT(mask, odd.low, even.low)};
}

// A cosine is the sine of a quarter turn more.
SYN_INLINE syn_f64 syn_sine_f64(syn_f64 x, bool is_cosine) {
  const syn_f64 size = syn_abs_f64(x);
  const syn_quadrant q = syn_quadrant_of(size);
  const syn_u64 turns = q.turns + (uint64_t)is_cosine;
  const syn_wide value = syn_select_wide(turns, q.cosine, q.sine);
  const syn_f64 sine = SYN_XOR(value.high + value.low, turns >> 1 << 63);
  return is_cosine ? sine : SYN_XOR(sine, SYN_XOR(x, size));
}

// A short quotient, corrected by its remainder, rounds only once.
SYN_INLINE syn_f64 syn_tangent_f64(syn_f64 x) {
  const syn_f64 size = syn_abs_f64(x);
  const syn_quadrant q = syn_quadrant_of(size);
  const syn_wide above = syn_select_wide(q.turns, q.cosine, q.sine),
                 parts = syn_select_wide(q.turns, q.sine, q.cosine);
  const syn_wide below = syn_wide_sum(parts.high, parts.low),
                 top = syn_wide_sum(above.high, above.low);
  const syn_f64 inverse = 1 / below.high, quotient = syn_head_of(top.high * inverse),
                head = syn_head_of(below.high);
  const syn_f64 rest = top.high - quotient * head - quotient * (below.high - head) +
                       (top.low - quotient * below.low);
  return SYN_XOR(SYN_XOR(quotient + rest * inverse, q.turns << 63), SYN_XOR(x, size));
}
