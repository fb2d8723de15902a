#include "kernels/scan_floats.h"

#include "kernels/floats.h"
#include <math.h>

// What one vector of columns carries.
typedef struct carry {
  syn_f64 first, second;
} carry;

// Takes in one vector, and gives the one to write.
typedef v128_t stepper(carry *c, v128_t x);

SYN_INLINE v128_t add_widened(carry *c, v128_t x) {
  return syn_joined_f32(c->first += syn_low_f64(x), c->second += syn_high_f64(x));
}

SYN_INLINE v128_t multiply_widened(carry *c, v128_t x) {
  return syn_joined_f32(c->first *= syn_low_f64(x), c->second *= syn_high_f64(x));
}

// Knuth's two-sum. Beside an infinity the errors are NaN, and are left out, as is a zero's sign.
SYN_INLINE v128_t add_compensated(carry *c, v128_t v) {
  const syn_f64 x = (syn_f64)v, sum = c->first + x, taken = sum - c->first;
  c->second += (c->first - (sum - taken)) + (x - taken);
  c->first = sum;
  return (v128_t)SYN_SELECT(syn_abs_f64(c->second) > 0, sum + c->second, sum);
}

SYN_INLINE void scan_in_order(const syn_scan_tile *tile, ptrdiff_t size, double identity,
                              stepper *step) {
  const syn_scan_tile t = *tile;
  const ptrdiff_t end = t.rows * t.step;
  // Right to left, so that what a ragged vector spills into the next row is overwritten.
  for (ptrdiff_t col = (t.cols * size - 1) & -SYN_VECTOR; col >= 0; col -= SYN_VECTOR) {
    carry *kept = (carry *)(t.carry + 2 * col);
    carry c = t.is_first ? (carry){SYN_F64(identity), SYN_F64(identity)} : *kept;
    if (t.cols == 1)
      for (ptrdiff_t at = 0; at < end; at += size)
        syn_store_first(t.out + at, step(&c, syn_load_splat(t.in + at, size)), size);
    else
      for (ptrdiff_t at = col; at < end; at += t.step)
        wasm_v128_store(t.out + at, step(&c, wasm_v128_load(t.in + at)));
    *kept = c;
  }
}

static void skip(syn_scan_tile *t, ptrdiff_t rows) {
  t->in += rows * t->step;
  t->out += rows * t->step;
  t->rows -= rows;
  t->is_first = false;
}

// Adds up each four before they join the total, which shortens the chain that the rest waits on.
// Grouped so, sums of non-negative floats never fall. But a large term can swallow a small one and
// then cancel, so this gives up on sums that differ hugely in size.
static bool sum_line_by_fours(syn_scan_tile *t) {
  const syn_f64 zero = SYN_F64(-0.0);
  const ptrdiff_t whole = t->rows & -4;
  const float *in = (const float *)t->in;
  float *out = (float *)t->out;
  syn_f64 total = t->is_first ? zero : ((carry *)t->carry)->first;
  v128_t most = wasm_f32x4_splat(fabsf((float)total[0])), least = wasm_f32x4_splat(INFINITY);
  for (ptrdiff_t i = 0; i < whole; i += 4) {
    const v128_t x = wasm_v128_load(in + i);
    const syn_f64 even = syn_low_f64(wasm_i32x4_shuffle(x, x, 0, 2, 0, 2));
    const syn_f64 pairs = even + syn_low_f64(wasm_i32x4_shuffle(x, x, 1, 3, 1, 3));
    const syn_f64 before = (syn_f64)syn_zip_low((v128_t)zero, (v128_t)pairs, 8),
                  through = before + pairs;
    const v128_t sums = syn_zip_low(wasm_f32x4_demote_f64x2_zero((v128_t)(total + (before + even))),
                                    wasm_f32x4_demote_f64x2_zero((v128_t)(total + through)), 4);
    total += (syn_f64)syn_high_half((v128_t)through);
    wasm_v128_store(out + i, sums);
    most = wasm_i32x4_max(most, wasm_f32x4_abs(sums));
    least = wasm_i32x4_min(least, wasm_f32x4_abs(sums));
  }
  if (SYN_ANY((syn_f32)least < syn_lane_max((syn_f32)most) * 0x1p-26f)) return false;
  *(carry *)t->carry = (carry){total, total};
  skip(t, whole);
  return true;
}

// The same for fp64, where a short run's own sums join the total and its errors at once.
static bool sum_line_by_runs(syn_scan_tile *t) {
  enum { RUN = 16 };
  const syn_f64 zero = SYN_F64(-0.0);
  const ptrdiff_t whole = t->rows & -RUN;
  const double *in = (const double *)t->in;
  double *out = (double *)t->out;
  carry c = t->is_first ? (carry){zero, zero} : *(carry *)t->carry;
  v128_t most = (v128_t)syn_abs_f64(c.first), least = (v128_t)SYN_F64(INFINITY);
  for (ptrdiff_t first = 0; first < whole; first += RUN) {
    syn_f64 run = zero;
    SYN_UNROLL for (ptrdiff_t i = 0; i < RUN; i += 2) {
      const v128_t x = wasm_v128_load(in + first + i);
      const syn_f64 own = run + ((syn_f64)syn_zip_low((v128_t)zero, x, 8) + (syn_f64)x),
                    sums = c.first + (c.second + own);
      run = (syn_f64)syn_high_half((v128_t)own);
      wasm_v128_store(out + first + i, (v128_t)sums);
      // The high words order the magnitudes closely enough.
      most = wasm_i32x4_max(most, (v128_t)syn_abs_f64(sums));
      least = wasm_i32x4_min(least, (v128_t)syn_abs_f64(sums));
    }
    add_compensated(&c, (v128_t)run);
  }
  const syn_f64 largest = (syn_f64)wasm_i32x4_max(most, wasm_i64x2_shuffle(most, most, 1, 0));
  if (!(largest[0] < INFINITY) || SYN_ANY((syn_f64)least < largest * 0x1p-20)) return false;
  *(carry *)t->carry = c;
  skip(t, whole);
  return true;
}

void syn_running_sum_f32(const syn_scan_tile *tile) {
  syn_scan_tile rest = *tile;
  if (rest.cols == 1 && sum_line_by_fours(&rest) && !rest.rows) return;
  scan_in_order(&rest, 4, -0.0, add_widened);
}

void syn_running_sum_f64(const syn_scan_tile *tile) {
  syn_scan_tile rest = *tile;
  if (rest.cols == 1 && sum_line_by_runs(&rest) && !rest.rows) return;
  scan_in_order(&rest, 8, -0.0, add_compensated);
}

void syn_running_product_f32(const syn_scan_tile *tile) {
  scan_in_order(tile, 4, 1, multiply_widened);
}
