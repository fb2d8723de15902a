#include "modules/fft/compute/roots.h"

#include "base/error.h"
#include "compute/temporary.h"
#include "kernels/wide.h"

// Veltkamp's split, whose two halves both have 26 bits.
static syn_wide halves_of(syn_f64 x) {
  const syn_f64 spread = x * 134217729.0, high = spread - (spread - x);
  return (syn_wide){high, x - high};
}

// Dekker's product.
static syn_wide product(syn_wide a, syn_wide b) {
  const syn_wide x = halves_of(a.high), y = halves_of(b.high);
  const syn_f64 high = a.high * b.high;
  const syn_f64 lost = x.high * y.high - high + x.high * y.low + x.low * y.high + x.low * y.low;
  return syn_wide_sum(high, lost + (a.high * b.low + a.low * b.high));
}

// Knuth's sum.
static syn_wide sum(syn_wide a, syn_wide b) {
  const syn_f64 high = a.high + b.high, part = high - a.high;
  return syn_wide_sum(high, (a.high - (high - part)) + (b.high - part) + (a.low + b.low));
}

static syn_wide quotient(syn_wide a, double by) {
  const syn_f64 high = a.high / by;
  const syn_wide back = product((syn_wide){high}, (syn_wide){SYN_F64(by)});
  return syn_wide_sum(high, (a.high - back.high - back.low + a.low) / by);
}

// From here on, the two lanes are the parts of a complex number.
static syn_wide times_i(syn_wide z) {
  return (syn_wide){{-z.high[1], z.high[0]}, {-z.low[1], z.low[0]}};
}

static syn_wide part_of(syn_wide z, int part) {
  return (syn_wide){SYN_F64(z.high[part]), SYN_F64(z.low[part])};
}

// exp(iπ / 4 / count), by Taylor's series.
static syn_wide first_root(double count) {
  const syn_wide eighth = {SYN_F64(0x1.921fb54442d18p-1), SYN_F64(0x1.1a62633145c07p-55)};
  const syn_wide angle = quotient(eighth, count);
  syn_wide term = {{1, 0}}, total = term;
  for (int k = 1; k < 28; k++) {
    term = quotient(product(times_i(term), angle), k);
    total = sum(total, term);
  }
  return total;
}

syn_status syn_fft_find_roots(int64_t order, syn_fft_roots *roots) {
  const int shift = order % 4 == 0 ? 3 : order % 2 == 0 ? 2 : 1;
  const int64_t count = (order >> shift) + 1;
  void *bytes;
  SYN_TRY(syn_new_scratch((uint64_t)count * sizeof(syn_f64), &roots->storage, &bytes));
  syn_f64 *octant = bytes;
  *roots = (syn_fft_roots){roots->storage, octant, order, shift};
  // Each step loses about 2^-104, so even the longest recurrence keeps 20 bits to spare.
  const syn_wide step = first_root((double)order / (1 << shift));
  const syn_wide cosine = part_of(step, 0), sine = part_of(step, 1);
  syn_wide root = {{1, 0}};
  for (int64_t i = 0; i < count; i++) {
    octant[i] = root.high;
    root = sum(product(root, cosine), product(times_i(root), sine));
  }
  return SYN_OK;
}

syn_f64 syn_fft_root(const syn_fft_roots *roots, int64_t power) {
  const int64_t eighth = roots->order;
  int64_t angle = 8 * power;
  const bool is_below = angle > 4 * eighth;
  if (is_below) angle = 8 * eighth - angle;
  const bool is_left = angle > 2 * eighth;
  if (is_left) angle = 4 * eighth - angle;
  const bool is_steep = angle > eighth;
  if (is_steep) angle = 2 * eighth - angle;
  const double *parts = (const double *)(roots->octant + (angle >> roots->shift));
  const double cosine = parts[is_steep], sine = parts[!is_steep];
  return (syn_f64){is_left ? -cosine : cosine, is_below ? sine : -sine};
}
