#include "modules/numpy/kernels/bins.h"

#include "base/simd.h"
#include <math.h>
#include <string.h>

// Infinity gives NaN, which no value reaches.
static double next_up(double x) {
  int64_t bits = 0;
  if (x != 0) memcpy(&bits, &x, sizeof bits);
  bits = (int64_t)((uint64_t)bits + (bits < 0 ? UINT64_MAX : 1));
  memcpy(&x, &bits, sizeof bits);
  return x;
}

void syn_init_bins(syn_bins *bins, double *bounds, const double *edges, int32_t count) {
  double scale = (count - 1) / (edges[count - 1] - edges[0]), slack = 0;
  for (int32_t i = 0; i < count; i++) {
    bounds[i + 1] = edges[i];
    const double error = fabs((edges[i] - edges[0]) * scale - i);
    if (!(error < 0.1)) scale = 0;
    if (error > slack) slack = error;
  }
  bounds[count] = next_up(bounds[count]);
  bounds[0] = bounds[count + 1] = NAN;
  *bins = (syn_bins){bounds, count + 1, scale, slack + 0x1p-18};
}

// All values take each step of the bisection together, so that no load waits for another.
static void search(const syn_bins *bins, int32_t *slots, const double *values, ptrdiff_t count) {
  const double *bounds = bins->bounds;
  for (ptrdiff_t i = 0; i < count; i++) slots[i] = 0;
  for (int32_t left = bins->slots; left > 1; left -= left / 2) {
    const int32_t half = left / 2;
    for (ptrdiff_t i = 0; i < count; i++)
      slots[i] += half & -(int32_t)(values[i] >= bounds[slots[i] + half]);
  }
}

// Equal bins give a guess by arithmetic, which rounding can put on the wrong side of an edge.
void syn_find_slots(const syn_bins *bins, int32_t *slots, const double *values, ptrdiff_t count) {
  if (bins->scale == 0) {
    search(bins, slots, values, count);
    return;
  }
  const double *bounds = bins->bounds;
  const v128_t first = wasm_f64x2_splat(bounds[1]), scale = wasm_f64x2_splat(bins->scale);
  const v128_t last = wasm_f64x2_splat(bins->slots - 1), zero = wasm_f64x2_splat(0);
  // The first makes rounding give the slot, also on an edge. The second rounds into the low word.
  const v128_t half = wasm_f64x2_splat(0.5 + 0x1p-20), shift = wasm_f64x2_splat(0x1p52);
  v128_t farthest = zero; // the largest squared distance of a guess from its slot's middle
  for (ptrdiff_t i = 0; i < count; i += 4) {
    v128_t words[2], distances[2];
    SYN_UNROLL for (ptrdiff_t v = 0; v < 2; v++) {
      const v128_t offset = wasm_f64x2_sub(wasm_v128_load(values + i + 2 * v), first);
      const v128_t guess = wasm_f64x2_add(wasm_f64x2_mul(offset, scale), half);
      const v128_t clamped = wasm_f64x2_pmin(last, wasm_f64x2_pmax(zero, guess));
      words[v] = wasm_f64x2_add(clamped, shift);
      const v128_t distance = wasm_f64x2_sub(clamped, wasm_f64x2_sub(words[v], shift));
      distances[v] = wasm_f64x2_mul(distance, distance);
    }
    wasm_v128_store(slots + i, syn_low_words(words[0], words[1]));
    farthest = wasm_f64x2_pmax(farthest, wasm_f64x2_pmax(distances[0], distances[1]));
  }
  const double safe = 0.5 - bins->slack;
  if (!wasm_v128_any_true(wasm_f64x2_gt(farthest, wasm_f64x2_splat(safe * safe)))) return;
  for (ptrdiff_t i = 0; i < count; i++) {
    const double *around = bounds + slots[i];
    slots[i] += (values[i] >= around[1]) - (values[i] < around[0]);
  }
}
