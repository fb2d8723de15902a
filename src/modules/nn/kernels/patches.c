#include "modules/nn/kernels/patches.h"

#include "kernels/floats.h"

// The step between four places if it is even, and else 0.
static int64_t even_step(const int32_t *places) {
  const int64_t step = (int64_t)places[1] - places[0];
  return places[2] == places[1] + step && places[3] == places[2] + step ? step : 0;
}

static void pack_vectors(float *packed, ptrdiff_t step, const float *image, const int32_t *taps,
                         ptrdiff_t depth, const int32_t *places) {
  const int64_t apart = even_step(places);
  const float *first = image + places[0];
  const int32_t *end = taps + depth;
  if (apart == 1) {
    for (; taps != end; packed += step) syn_store(packed, syn_load(first + *taps++));
  } else if (apart == 2) {
    for (; taps != end; taps++, packed += step) {
      const v128_t low = wasm_v128_load(first + *taps), high = wasm_v128_load(first + *taps + 3);
      wasm_v128_store(packed, wasm_i32x4_shuffle(low, high, 0, 2, 5, 7));
    }
  } else {
    const float *second = image + places[1], *third = image + places[2], *last = image + places[3];
    for (; taps != end; taps++, packed += step) {
      v128_t v = wasm_v128_load32_zero(first + *taps);
      v = wasm_v128_load32_lane(second + *taps, v, 1);
      v = wasm_v128_load32_lane(third + *taps, v, 2);
      wasm_v128_store(packed, wasm_v128_load32_lane(last + *taps, v, 3));
    }
  }
}

void syn_pack_patches(float *packed, ptrdiff_t step, const float *image, const int32_t *taps,
                      ptrdiff_t depth, const int32_t places[SYN_PATCHES]) {
  if (even_step(places) != 1 || even_step(places + 4) != 1) {
    pack_vectors(packed, step, image, taps, depth, places);
    pack_vectors(packed + 4, step, image, taps, depth, places + 4);
    return;
  }
  const float *low = image + places[0], *high = image + places[4];
  for (const int32_t *end = taps + depth; taps != end; taps++, packed += step) {
    const syn_f32 left = syn_load(low + *taps), right = syn_load(high + *taps);
    syn_store(packed, left);
    syn_store(packed + 4, right);
  }
}
