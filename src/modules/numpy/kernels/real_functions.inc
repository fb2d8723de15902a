// The formulas for one float type; real_functions.c includes this once for each.

#define SPLAT(value) ((VECTOR){0} + (REAL)(value))
#define TWO_TO_FRACTION ((REAL)(1ULL << FRACTION))
// Added to a number, rounds it and leaves it in the low bits as a biased exponent.
#define SHIFTER ((REAL)1.5 * TWO_TO_FRACTION + BIAS)
#define HALF_PI ((REAL)1.5707963267948966)
#define WHERE(mask, x) ((VECTOR)((BITS)(mask) & (BITS)(x)))

// A number as the sum of two, of which `low` is the smaller.
typedef struct NAME(pair) {
  VECTOR high, low;
} NAME(pair);

// Exact, where `high` is the larger.
SYN_INLINE NAME(pair) NAME(exact_sum)(VECTOR high, VECTOR low) {
  const VECTOR sum = high + low;
  return (NAME(pair)){sum, high - sum + low};
}

// The first half of the digits, so that products of two are exact.
SYN_INLINE VECTOR NAME(head)(VECTOR x) {
  return (VECTOR)((BITS)x >> (FRACTION / 2 + 1) << (FRACTION / 2 + 1));
}

SYN_INLINE VECTOR NAME(root)(VECTOR x) { return (VECTOR)LANES(sqrt)((v128_t)x); }

// Both keep a NaN in `x`.
SYN_INLINE VECTOR NAME(larger)(VECTOR x, VECTOR y) {
  return (VECTOR)LANES(pmax)((v128_t)x, (v128_t)y);
}
SYN_INLINE VECTOR NAME(smaller)(VECTOR x, VECTOR y) {
  return (VECTOR)LANES(pmin)((v128_t)x, (v128_t)y);
}

// For a `size` that is not negative.
SYN_INLINE VECTOR NAME(with_sign_of)(VECTOR x, VECTOR size) {
  return SYN_XOR(size, SYN_XOR(x, CORE(abs)(x)));
}

// Scales in two steps, so that the result overflows and underflows as it should.
SYN_INLINE VECTOR NAME(scaled)(VECTOR x, VECTOR shifted) {
  const VECTOR half = (shifted - SHIFTER) * (REAL)0.5 + SHIFTER;
  return x * CORE(power_of_two)(half) * CORE(power_of_two)(shifted - half + SHIFTER);
}

// A short quotient, corrected by its remainder, rounds only once. `below.high` is a head.
SYN_INLINE VECTOR NAME(quotient)(NAME(pair) above, NAME(pair) below) {
  const VECTOR inverse = 1 / (below.high + below.low);
  const VECTOR q = NAME(head)((above.high + above.low) * inverse);
  return q + (above.high - q * below.high + above.low - q * below.low) * inverse;
}

// The constants' first parts are short enough for exact products.
SYN_INLINE VECTOR NAME(join_log10)(CORE(log_parts) l) {
  const VECTOR head = NAME(head)(l.head);
  const VECTOR rest = l.exponent * (REAL)4.605038981195214e-06 +
                      head * (REAL)0.00021245065325182765 +
                      (l.head - head - l.tail) * (REAL)0.4342944819032518;
  return rest + head * (REAL)0x1.bc8p-2 + l.exponent * (REAL)0x1.344p-2;
}

SYN_INLINE VECTOR NAME(log10)(VECTOR x) { return NAME(join_log10)(CORE(split_log)(x)); }

// For results that are normal numbers.
SYN_INLINE VECTOR NAME(normal_exp2)(VECTOR x) {
  const VECTOR shifted = x + SHIFTER, r = x - (shifted - SHIFTER);
  return (1 + r * EXP2_SERIES(r)) * CORE(power_of_two)(shifted);
}

SYN_INLINE VECTOR NAME(exp2)(VECTOR x) {
  const REAL limit = BIAS + FRACTION + 2;
  const VECTOR capped = NAME(larger)(CORE(at_most)(x, limit), SPLAT(-limit));
  const VECTOR shifted = capped + SHIFTER, r = capped - (shifted - SHIFTER);
  return NAME(scaled)(1 + r * EXP2_SERIES(r), shifted);
}

// One step of Halley's method, which triples the digits of a cube root.
SYN_INLINE VECTOR NAME(better_cbrt)(VECTOR x, VECTOR y) {
  const VECTOR cube = y * y * y;
  return y + y * (x - cube) / (cube + cube + x);
}

// The last step starts from a head, whose square is exact, so that whole roots come out whole.
SYN_INLINE VECTOR NAME(cbrt)(VECTOR x) {
  const VECTOR size = CORE(abs)(x);
  const CORE(log_parts) l = CORE(split_log)(size);
  const VECTOR shifted = l.exponent * (REAL)(1.0 / 3) + SHIFTER;
  const VECTOR left = l.exponent - 3 * (shifted - SHIFTER);
  const VECTOR reduced = (l.head + 1) * CORE(power_of_two)(left + SHIFTER);
  VECTOR y = CBRT_GUESS(l.head) * (1 + left * ((REAL)0.23311026 + left * (REAL)0.026810788));
  if (sizeof(REAL) == 8) y = NAME(better_cbrt)(reduced, y);
  y = NAME(better_cbrt)(reduced, NAME(head)(y)) * CORE(power_of_two)(shifted);
  return SYN_SELECT(CORE(abs)(l.exponent) < INFINITY, NAME(with_sign_of)(x, y), x);
}

// e^size / 2, which is finite a little further than e^size.
SYN_INLINE VECTOR NAME(half_exp)(VECTOR size) {
  const CORE(exp_parts) e = CORE(split_exp)(CORE(at_most)(size, (REAL)0.6932 * (BIAS + 2)));
  return (e.head + e.tail + 1) * 4 * CORE(power_of_two)(e.shifted - 3);
}

SYN_INLINE VECTOR NAME(cosh)(VECTOR x) {
  const VECTOR half = NAME(half_exp)(CORE(abs)(x));
  return half + (REAL)0.25 / half;
}

SYN_INLINE VECTOR NAME(sinh)(VECTOR x) {
  const VECTOR size = CORE(abs)(x), half = NAME(half_exp)(size), z = x * x;
  const VECTOR near = size + size * z * SINH_SERIES(z);
  return NAME(with_sign_of)(x, SYN_SELECT(size < 1, near, half - (REAL)0.25 / half));
}

// asin(size) up to 1/2, and beyond that acos(size), which is 2 asin(sqrt((1 - size) / 2)).
SYN_INLINE NAME(pair) NAME(short_arc)(VECTOR size, BITS is_far) {
  const VECTOR z = SYN_SELECT(is_far, (1 - size) * (REAL)0.5, size * size), root = NAME(root)(z);
  const VECTOR s = SYN_SELECT(is_far, root + root, size);
  return (NAME(pair)){s, s * z * ASIN_SERIES(z)};
}

SYN_INLINE VECTOR NAME(turned)(VECTOR quarters, VECTOR high, VECTOR low) {
  const NAME(pair) sum = NAME(exact_sum)(quarters * HALF_PI, high);
  return sum.high + (sum.low + quarters * HALF_PI_LOW + low);
}

SYN_INLINE VECTOR NAME(asin)(VECTOR x) {
  const VECTOR size = CORE(abs)(x);
  const BITS is_far = (BITS)(size > (REAL)0.5);
  const NAME(pair) arc = NAME(short_arc)(size, is_far);
  const VECTOR far = NAME(turned)(SPLAT(1), -arc.high, -arc.low);
  return NAME(with_sign_of)(x, SYN_SELECT(is_far, far, arc.high + arc.low));
}

SYN_INLINE VECTOR NAME(acos)(VECTOR x) {
  const VECTOR size = CORE(abs)(x);
  const BITS is_far = (BITS)(size > (REAL)0.5);
  const NAME(pair) arc = NAME(short_arc)(size, is_far);
  const VECTOR sign = SYN_XOR(SYN_SELECT(is_far, x, -x), size);
  const VECTOR quarters = 1 - WHERE(is_far, SYN_XOR(SPLAT(1), sign));
  return NAME(turned)(quarters, SYN_XOR(arc.high, sign), SYN_XOR(arc.low, sign));
}

// The angle is 0, 1 or 2 eighths of a turn, and then the arctangent of a ratio up to 0.6.
SYN_INLINE VECTOR NAME(atan)(VECTOR x) {
  const VECTOR size = CORE(abs)(x);
  const BITS is_wide = (BITS)(size > (REAL)0.6), is_steep = (BITS)(size > (REAL)(1 / 0.6));
  const VECTOR one = WHERE(is_wide, SPLAT(1));
  const VECTOR t =
      (WHERE(~is_steep, size) - one) / (WHERE(is_wide, size) + WHERE(~is_steep, SPLAT(1)));
  const VECTOR z = t * t, quarters = SYN_SELECT(is_steep, one, one * (REAL)0.5);
  return NAME(with_sign_of)(x, NAME(turned)(quarters, t, t * z * ATAN_SERIES(z)));
}

// ln(1 + x) + doublings ln 2: the logarithm of the rounded sum, corrected by what was lost.
SYN_INLINE VECTOR NAME(log1p_of_pair)(NAME(pair) x, VECTOR doublings) {
  const VECTOR sum = x.high + 1, lost = (x.high - (sum - 1) + x.low) / sum;
  CORE(log_parts) l = CORE(split_log)(sum);
  l.tail -= WHERE(lost == lost, lost);
  l.exponent += doublings;
  return CORE(join_log)(l);
}

// Where `is_huge`, a square could overflow, and asinh and acosh are both ln(2 size).
SYN_INLINE VECTOR NAME(area)(VECTOR size, NAME(pair) excess) {
  const BITS is_huge = (BITS)(size > 4 * TWO_TO_FRACTION);
  return NAME(log1p_of_pair)(
      (NAME(pair)){SYN_SELECT(is_huge, size, excess.high), WHERE(~is_huge, excess.low)},
      WHERE(is_huge, SPLAT(1)));
}

SYN_INLINE VECTOR NAME(asinh)(VECTOR x) {
  const VECTOR size = CORE(abs)(x), z = x * x;
  return NAME(with_sign_of)(x,
                            NAME(area)(size, NAME(exact_sum)(size, z / (1 + NAME(root)(1 + z)))));
}

// Near 1 the result is nearly the root, so that is corrected by its remainder.
SYN_INLINE VECTOR NAME(acosh)(VECTOR x) {
  const VECTOR t = x - 1, root = NAME(root)(t + t + t * t), head = NAME(head)(root);
  NAME(pair) excess = NAME(exact_sum)(root, t);
  excess.low += (t + t - head * head + t * t - (root - head) * (root + head)) / (root + root);
  return (VECTOR)((BITS)NAME(area)(x, excess) | (BITS)(x < 1));
}

SYN_INLINE VECTOR NAME(atanh)(VECTOR x) {
  const VECTOR size = CORE(abs)(x), twice = size + size, rest = twice * size / (1 - size);
  const NAME(pair) excess = NAME(exact_sum)(NAME(larger)(rest, twice), NAME(smaller)(rest, twice));
  const VECTOR y = NAME(log1p_of_pair)(excess, SPLAT(0)) * (REAL)0.5;
  return (VECTOR)((BITS)NAME(with_sign_of)(x, y) | (BITS)(size > 1));
}

// e^x = 2^n (high + low), where `shifted` holds n.
SYN_INLINE NAME(pair) NAME(exp_of_pair)(NAME(pair) x, VECTOR *shifted) {
  const CORE(exp_parts) e = CORE(split_exp)(x.high);
  const NAME(pair) sum = NAME(exact_sum)(SPLAT(1), e.head);
  *shifted = e.shifted;
  return (NAME(pair)){sum.high, sum.low + e.tail + x.low * (sum.high + e.tail)};
}

// erfc(a) = e^(-a^2) (1 + excess) / (1 + 2 a), where the excess is smooth and under 0.3.
SYN_INLINE VECTOR NAME(erfc)(VECTOR x) {
  const VECTOR a = CORE(at_most)(CORE(abs)(x), ERFC_LIMIT), head = NAME(head)(a), s = a / (a + 4);
  const VECTOR excess = s * ERFC_SERIES(s - (REAL)0.625), below = NAME(head)(a + a + 1);
  VECTOR shifted;
  NAME(pair)
  e = NAME(exp_of_pair)(NAME(exact_sum)(-head * head, (head - a) * (head + a)), &shifted);
  e.low += excess * (e.high + e.low);
  const VECTOR y =
      NAME(scaled)(NAME(quotient)(e, (NAME(pair)){below, 1 - below + (a + a)}), shifted);
  return SYN_SELECT(x < 0, 2 - y, y);
}

// For x = n + r, this is r (1 + excess) / x, negated for an odd n. Most of the excess is
// -1.5 r^2, which is exact for the first digits of r.
SYN_INLINE VECTOR NAME(sinc)(VECTOR x) {
  const REAL coarse = (REAL)1.5 * TWO_TO_FRACTION / 1024;
  const VECTOR a = NAME(larger)(CORE(abs)(x), SPLAT(1 / TWO_TO_FRACTION)), head = NAME(head)(a);
  const VECTOR n = (VECTOR)LANES(nearest)((v128_t)a), r = a - n, z = r * r;
  const VECTOR first = r + coarse - coarse;
  const VECTOR excess =
      z * SINC_SERIES(z) - (REAL)1.5 * (r - first) * (r + first) - (REAL)1.5 * first * first;
  const VECTOR y = NAME(quotient)((NAME(pair)){r, r * excess}, (NAME(pair)){head, a - head});
  return SYN_XOR(y, (BITS)(n + TWO_TO_FRACTION) << (8 * sizeof(REAL) - 1)) + 0;
}

SYN_INLINE VECTOR NAME(deg2rad)(VECTOR x) { return x * (REAL)0.017453292519943295; }
SYN_INLINE VECTOR NAME(rad2deg)(VECTOR x) { return x * (REAL)57.29577951308232; }

// Both are first divided by a power of two near the larger.
SYN_INLINE VECTOR NAME(hypot)(VECTOR x, VECTOR y) {
  const VECTOR a = CORE(abs)(x), b = CORE(abs)(y);
  const VECTOR power = (VECTOR)((BITS)NAME(larger)(a, b) >> FRACTION << FRACTION);
  const VECTOR scale = NAME(larger)(CORE(at_most)(power, 1 / LEAST_NORMAL), SPLAT(LEAST_NORMAL));
  const VECTOR inverse = (VECTOR)(((BITS)SPLAT(1) << 1) - (BITS)scale);
  const VECTOR p = a * inverse, q = b * inverse;
  return SYN_SELECT((a == INFINITY) | (b == INFINITY), SPLAT(INFINITY),
                    NAME(root)(p * p + q * q) * scale);
}

#undef SPLAT
#undef TWO_TO_FRACTION
#undef SHIFTER
#undef HALF_PI
#undef WHERE
#undef NAME
#undef CORE
#undef LANES
#undef REAL
#undef VECTOR
#undef BITS
#undef FRACTION
#undef BIAS
#undef LEAST_NORMAL
#undef HALF_PI_LOW
#undef ERFC_LIMIT
#undef CBRT_GUESS
#undef EXP2_SERIES
#undef SINH_SERIES
#undef ASIN_SERIES
#undef ATAN_SERIES
#undef SINC_SERIES
#undef ERFC_SERIES
