#include "kernels/range.h"

#include "base/simd.h"
#include <math.h>

// Magnitudes are in the order of their bits, of which a double's high word is enough. Less the
// lowest, those in range come first as unsigned numbers.
SYN_INLINE v128_t ranks_of(v128_t words, v128_t magnitude, v128_t lowest) {
  return wasm_i32x4_sub(wasm_v128_and(words, magnitude), lowest);
}

bool syn_all_in_range(const void *values, ptrdiff_t count, ptrdiff_t size, double least) {
  const v128_t lowest = size == 4 ? wasm_f32x4_splat((float)least) : wasm_f64x2_splat(least);
  const v128_t infinity =
      size == 4 ? wasm_f32x4_splat(INFINITY) : wasm_f64x2_splat((double)INFINITY);
  const v128_t magnitude =
      size == 4 ? wasm_i32x4_splat(INT32_MAX) : wasm_i64x2_splat((int64_t)INT32_MAX << 32);
  const v128_t low = wasm_v128_and(lowest, magnitude);
  const char *at = values, *end = at + count * size;
  v128_t highest = wasm_i32x4_splat(0);
  for (; end - at >= 4 * SYN_VECTOR; at += 4 * SYN_VECTOR) {
    v128_t ranks[4];
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) ranks[i] =
        ranks_of(wasm_v128_load(at + i * SYN_VECTOR), magnitude, low);
    highest = wasm_u32x4_max(highest, wasm_u32x4_max(wasm_u32x4_max(ranks[0], ranks[1]),
                                                     wasm_u32x4_max(ranks[2], ranks[3])));
  }
  for (; at != end; at += size)
    highest = wasm_u32x4_max(highest, ranks_of(syn_load_splat(at, size), magnitude, low));
  const v128_t last = wasm_i32x4_sub(ranks_of(infinity, magnitude, low), wasm_i32x4_splat(1));
  return wasm_i32x4_all_true(wasm_u32x4_le(highest, last));
}
