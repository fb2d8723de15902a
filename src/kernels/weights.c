#include "kernels/weights.h"

#include "kernels/reals.h"
#include <math.h>

// Grouped so, a weight of 0 repeats the sum before it exactly, and is never picked.
bool syn_accumulate_weights(double *sums, ptrdiff_t length) {
  const v128_t zero = wasm_f64x2_splat(0);
  syn_f64 total = (syn_f64)zero;
  v128_t least = zero;
  ptrdiff_t i = 0;
  for (; i + 4 <= length; i += 4) {
    const v128_t a = wasm_v128_load(sums + i), b = wasm_v128_load(sums + i + 2);
    const syn_f64 low = (syn_f64)syn_zip_low(zero, a, 8) + (syn_f64)a;
    const syn_f64 high =
        (syn_f64)syn_high_half((v128_t)low) + ((syn_f64)syn_zip_low(zero, b, 8) + (syn_f64)b);
    least = wasm_f64x2_pmin(least, wasm_f64x2_pmin(a, b));
    wasm_v128_store(sums + i, (v128_t)(total + low));
    wasm_v128_store(sums + i + 2, (v128_t)(total + high));
    total += (syn_f64)syn_high_half((v128_t)high);
  }
  bool is_valid = !SYN_ANY((syn_f64)least < 0);
  double last = total[0];
  for (; i < length; i++) {
    is_valid &= sums[i] >= 0;
    sums[i] = last += sums[i];
  }
  return is_valid && last > 0 && isfinite(last);
}

// Binary searches side by side, two to a vector, so that none waits for its own loads.
void syn_pick_weighted(int32_t *picks, const double *fractions, ptrdiff_t count, const double *sums,
                       int32_t length) {
  enum { PAIRS = 4 };
  const double total = sums[length - 1];
  // Rounding must not carry a target to the total, past the last weight that is not 0.
  const syn_f64 highest = (syn_f64)((syn_u64)SYN_F64(total) - 1);
  for (ptrdiff_t done = 0; done < count; done += 2 * PAIRS) {
    const ptrdiff_t last = syn_min(2 * PAIRS, count - done) - 1;
    syn_f64 targets[PAIRS];
    syn_u32 firsts[PAIRS];
    SYN_UNROLL for (ptrdiff_t i = 0; i < PAIRS; i++) {
      const syn_f64 pair = {fractions[done + syn_min(2 * i, last)],
                            fractions[done + syn_min(2 * i + 1, last)]};
      targets[i] = (syn_f64)wasm_f64x2_pmin((v128_t)(pair * total), (v128_t)highest);
      firsts[i] = (syn_u32){0};
    }
    for (uint32_t left = (uint32_t)length; left > 1; left -= left / 2) {
      const double *middle = sums + left / 2 - 1;
      SYN_UNROLL for (ptrdiff_t i = 0; i < PAIRS; i++) {
        const syn_f64 below = {middle[firsts[i][0]], middle[firsts[i][2]]};
        firsts[i] += (syn_u32)(below <= targets[i]) & (left / 2);
      }
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < 2 * PAIRS; i++) {
      if (i <= last) picks[done + i] = (int32_t)firsts[i / 2][i % 2 * 2];
    }
  }
}
