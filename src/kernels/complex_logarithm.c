// Complex logarithms and powers.
#include "kernels/complex.h"
#include "kernels/complex_parts.h"
#include "kernels/transcendental.h"
#include "kernels/wide.h"

#define LN2 0.6931471805599453

// Unlike syn_wide_sum, takes its terms in either order of size.
SYN_INLINE syn_wide exact_sum(syn_f64 a, syn_f64 b) {
  const syn_f64 sum = a + b, of_b = sum - a;
  return (syn_wide){sum, a - (sum - of_b) + (b - of_b)};
}

// x² + y² - 1. The products of heads are exact, so that what cancels near the unit circle is too.
SYN_INLINE syn_f64 squares_less_one(syn_f64 x, syn_f64 y) {
  const syn_u64 is_steep = (syn_u64)(syn_abs_f64(x) < syn_abs_f64(y));
  const syn_f64 a = SYN_SELECT(is_steep, y, x), b = SYN_SELECT(is_steep, x, y);
  const syn_f64 a_head = syn_head_of(a), a_tail = a - a_head;
  const syn_f64 b_head = syn_head_of(b), b_tail = b - b_head;
  const syn_wide heads = exact_sum(a_head * a_head - 1, b_head * b_head),
                 mixed = exact_sum(2 * a_head * a_tail, 2 * b_head * b_tail);
  return heads.high + mixed.high + (heads.low + mixed.low + a_tail * a_tail + b_tail * b_tail);
}

// ln |z| is half of log1p(|z|² - 1), or for a small z minus the same of 1 / z.
static void logarithm(syn_parts *z, bool adds_one) {
  syn_f64 logs[SYN_PAIRS], factors[SYN_PAIRS], offsets[SYN_PAIRS];
  SYN_EACH_PAIR(i) {
    const syn_f64 given = z->re[i], x = adds_one ? given + 1 : given, y = z->im[i];
    const syn_f64 scale = syn_scale_for_squares(x, y), a = x * scale, b = y * scale;
    const syn_f64 squares = a * a + b * b;
    syn_f64 excess = squares_less_one(a, b);
    if (adds_one)
      excess =
          SYN_SELECT(syn_larger_part(given, y) < 0.5, 2 * given + y * y + given * given, excess);
    logs[i] = SYN_SELECT(syn_has_infinity(x, y), SYN_F64(INFINITY),
                         SYN_SELECT(squares < 0.25, 1 / squares - 1, excess));
    factors[i] = SYN_SELECT(squares < 0.25, SYN_F64(-0.5), SYN_F64(0.5));
    offsets[i] =
        syn_zero_where((syn_u64)(scale == 1), syn_with_sign(SYN_F64(600 * LN2), 1 - scale));
    z->re[i] = x;
  }
  syn_map_reals(syn_atan2_kernels, z->im, z->im, z->re);
  syn_map_reals(syn_log1p_kernels, logs, logs, NULL);
  SYN_EACH_PAIR(i) z->re[i] = logs[i] * factors[i] + offsets[i];
}

void syn_complex_log(syn_parts *z) { logarithm(z, false); }
SYN_COMPLEX_KERNELS(log, syn_complex_log, 1)

static void log1p_of(syn_parts *z) { logarithm(z, true); }
SYN_COMPLEX_KERNELS(log1p, log1p_of, 1)

void syn_complex_log_in(syn_parts *z, double log_of_base) {
  syn_complex_log(z);
  SYN_EACH_PAIR(i) z->re[i] /= log_of_base, z->im[i] /= log_of_base;
}

static void log2_of(syn_parts *z) { syn_complex_log_in(z, LN2); }
SYN_COMPLEX_KERNELS(log2, log2_of, 1)

// Multiplies the lanes of `z` that `where` marks, or all if it is NULL.
__attribute__((noinline)) static void multiply(syn_parts *z, const syn_parts *by,
                                               const syn_u64 *where) {
  SYN_EACH_PAIR(i) {
    const syn_f64 x = z->re[i], y = z->im[i], u = by->re[i], v = by->im[i];
    const syn_u64 mask = where ? where[i] : ~(syn_u64){0};
    z->re[i] = SYN_SELECT(mask, x * u - y * v, x), z->im[i] = SYN_SELECT(mask, x * v + y * u, y);
  }
}

__attribute__((noinline)) static void replace(syn_parts *z, const syn_parts *with,
                                              const syn_u64 *where) {
  SYN_EACH_PAIR(i) {
    z->re[i] = SYN_SELECT(where[i], with->re[i], z->re[i]);
    z->im[i] = SYN_SELECT(where[i], with->im[i], z->im[i]);
  }
}

// Whole exponents below 100 go by squaring, as in NumPy, so that i² is exactly -1. Marks the lanes
// for which `power` is the answer: not those that left the range on the way.
static void whole_power(const syn_parts *z, syn_parts *power, syn_u64 *is_done) {
  syn_parts base = *z;
  syn_u64 counts[SYN_PAIRS], marks[SYN_PAIRS], all_bits = {0}, has_negative = {0};
  SYN_EACH_PAIR(i) {
    const syn_f64 size = syn_abs_f64(z[1].re[i]), shifted = size + 0x1p52;
    is_done[i] = (syn_u64)((size < 100) & (shifted - 0x1p52 == size) & (z[1].im[i] == 0));
    all_bits |= counts[i] = (syn_u64)shifted & is_done[i] & 127;
    power->re[i] = SYN_F64(1), power->im[i] = SYN_F64(0);
  }
  for (uint64_t left = all_bits[0] | all_bits[1]; left; left /= 2) {
    SYN_EACH_PAIR(i) marks[i] = 0 - (counts[i] & 1), counts[i] >>= 1;
    multiply(power, &base, marks);
    if (left > 1) multiply(&base, &base, NULL);
  }
  SYN_EACH_PAIR(i) {
    const syn_f64 size = syn_abs_f64(power->re[i]) + syn_abs_f64(power->im[i]);
    is_done[i] &= (syn_u64)((size > 0x1p-1000) & (size < INFINITY));
    has_negative |= marks[i] = is_done[i] & (syn_u64)(z[1].re[i] < 0);
  }
  if (!SYN_ANY(has_negative)) return;
  base = *power;
  syn_complex_reciprocal(&base);
  replace(power, &base, marks);
}

static void pow_of(syn_parts *z) {
  syn_parts known;
  syn_u64 is_known[SYN_PAIRS], has_unknown = {0};
  whole_power(z, &known, is_known);
  SYN_EACH_PAIR(i) {
    // Any z to the power 1 is itself, and 0 to a power is 0 or has no value.
    const syn_u64 is_first = (syn_u64)((z[1].re[i] == 1) & (z[1].im[i] == 0));
    const syn_u64 is_zero =
        (syn_u64)((z->re[i] == 0) & (z->im[i] == 0)) & ~(is_known[i] | is_first);
    const syn_f64 of_zero = syn_zero_where((syn_u64)(z[1].re[i] > 0), SYN_F64(NAN));
    known.re[i] = SYN_SELECT(is_zero, of_zero, SYN_SELECT(is_first, z->re[i], known.re[i]));
    known.im[i] = SYN_SELECT(is_zero, of_zero, SYN_SELECT(is_first, z->im[i], known.im[i]));
    has_unknown |= ~(is_known[i] |= is_first | is_zero);
  }
  if (SYN_ANY(has_unknown)) {
    syn_complex_log(z);
    multiply(z, z + 1, NULL);
    syn_complex_exp(z);
  }
  replace(z, &known, is_known);
}
SYN_COMPLEX_KERNELS(pow, pow_of, 2)
