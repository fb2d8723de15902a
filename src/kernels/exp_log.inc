// Exponentials and logarithms for one float type; elementary.h includes this once for each.

#define SPLAT(value) ((VECTOR){0} + (REAL)(value))
#define TWO_TO_FRACTION ((REAL)(1ULL << FRACTION))
// Added to a number, rounds it and leaves it in the low bits as a biased exponent.
#define SHIFTER ((REAL)1.5 * TWO_TO_FRACTION + BIAS)
#define LOG2_E ((REAL)1.4426950408889634)

SYN_INLINE VECTOR NAME(power_of_two)(VECTOR shifted) { return (VECTOR)((BITS)shifted << FRACTION); }

// e^x = 2^n (1 + head + tail), with `head` exact and `tail` small.
typedef struct NAME(exp_parts) {
  VECTOR shifted, head, tail;
} NAME(exp_parts);

SYN_INLINE NAME(exp_parts) NAME(split_exp)(VECTOR x) {
  const VECTOR shifted = x * LOG2_E + SHIFTER, n = shifted - SHIFTER;
  const VECTOR head = x - n * LN2_HIGH, low = n * LN2_LOW, r = head - low;
  return (NAME(exp_parts)){shifted, head, r * r * EXP_SERIES(r) - low};
}

// For results that are normal numbers.
SYN_INLINE VECTOR NAME(normal_exp)(VECTOR x) {
  const NAME(exp_parts) e = NAME(split_exp)(x);
  return (e.head + e.tail + 1) * NAME(power_of_two)(e.shifted);
}

// Scales in two steps, so that the result overflows and underflows as it should.
SYN_INLINE VECTOR NAME(join_exp)(NAME(exp_parts) e) {
  const VECTOR half = (e.shifted - SHIFTER) * (REAL)0.5 + SHIFTER;
  return (e.head + e.tail + 1) * NAME(power_of_two)(half) *
         NAME(power_of_two)(e.shifted - half + SHIFTER);
}

SYN_INLINE VECTOR NAME(exp)(VECTOR x) {
  const REAL limit = (REAL)0.7 * (BIAS + FRACTION + 2);
  return NAME(join_exp)(NAME(split_exp)(-NAME(at_most)(-NAME(at_most)(x, limit), limit)));
}

SYN_INLINE BITS NAME(has_normal_exp)(VECTOR x) {
  return (BITS)(NAME(abs)(x) < (REAL)0.69 * (BIAS - 1));
}

// Works at half scale, since 2^n alone can overflow.
SYN_INLINE VECTOR NAME(expm1)(VECTOR x) {
  const VECTOR capped = -NAME(at_most)(-NAME(at_most)(x, (REAL)0.6932 * (BIAS + 1)), FRACTION);
  const NAME(exp_parts) e = NAME(split_exp)(capped);
  const VECTOR scale = NAME(power_of_two)(e.shifted - 1);
  const VECTOR half = scale * e.head + (scale - (REAL)0.5) + scale * e.tail;
  return SYN_SELECT(NAME(abs)(x) < (REAL)0.25 / TWO_TO_FRACTION, x, half + half);
}

// ln x = exponent ln 2 + head - tail, with `head` exact and `tail` small.
typedef struct NAME(log_parts) {
  VECTOR exponent, head, tail;
} NAME(log_parts);

// With m between the roots of 1/2 and 2, ln m = 2 atanh(s) for s = (m - 1) / (m + 1).
SYN_INLINE NAME(log_parts) NAME(split_normal_log)(VECTOR x) {
  const BITS root = (BITS)SPLAT(0.7071067811865476), moved = (BITS)x + ((BITS)SPLAT(1) - root);
  const VECTOR biased = (VECTOR)(moved >> FRACTION | (BITS)SPLAT(TWO_TO_FRACTION));
  const VECTOR f = (VECTOR)((moved & ((((BITS){0} + 1) << FRACTION) - 1)) + root) - 1;
  const VECTOR s = f / (f + 2), z = s * s;
  return (NAME(log_parts)){biased - (TWO_TO_FRACTION + BIAS), f, s * (f - z * LOG_SERIES(z))};
}

SYN_INLINE BITS NAME(has_normal_log)(VECTOR x) {
  return (BITS)((x >= LEAST_NORMAL) & (x < INFINITY));
}

// The exponent carries any infinity or NaN.
SYN_INLINE NAME(log_parts) NAME(split_log)(VECTOR x) {
  if (wasm_i32x4_all_true((v128_t)NAME(has_normal_log)(x))) return NAME(split_normal_log)(x);
  const BITS is_small = (BITS)(x < LEAST_NORMAL);
  NAME(log_parts) parts = NAME(split_normal_log)(SYN_SELECT(is_small, x * TWO_TO_FRACTION, x));
  const VECTOR special = SYN_SELECT(x == 0, SPLAT(-INFINITY), SYN_SELECT(x < 0, SPLAT(NAN), x));
  parts.exponent -= (VECTOR)(is_small & (BITS)SPLAT(FRACTION));
  parts.exponent = SYN_SELECT((x > 0) & (x < INFINITY), parts.exponent, special);
  return parts;
}

SYN_INLINE VECTOR NAME(join_log)(NAME(log_parts) l) {
  return l.exponent * LN2_LOW - l.tail + l.head + l.exponent * LN2_HIGH;
}

SYN_INLINE VECTOR NAME(normal_log)(VECTOR x) { return NAME(join_log)(NAME(split_normal_log)(x)); }
SYN_INLINE VECTOR NAME(log)(VECTOR x) { return NAME(join_log)(NAME(split_log)(x)); }

SYN_INLINE VECTOR NAME(log2)(VECTOR x) {
  const NAME(log_parts) l = NAME(split_log)(x);
  return l.head * (REAL)0.4426950408889634 - l.tail * LOG2_E + l.head + l.exponent;
}

// The logarithm of the rounded sum, corrected by what the rounding lost.
SYN_INLINE VECTOR NAME(log1p)(VECTOR x) {
  const VECTOR sum = x + 1, lost = (x - (sum - 1)) / sum;
  NAME(log_parts) l = NAME(split_log)(sum);
  l.tail -= (VECTOR)((BITS)lost & (BITS)(lost == lost));
  return SYN_SELECT(x == 0, x, NAME(join_log)(l));
}

#undef SPLAT
#undef TWO_TO_FRACTION
#undef SHIFTER
#undef LOG2_E
#undef NAME
#undef REAL
#undef VECTOR
#undef BITS
#undef FRACTION
#undef BIAS
#undef LEAST_NORMAL
#undef LN2_HIGH
#undef LN2_LOW
#undef EXP_SERIES
#undef LOG_SERIES
