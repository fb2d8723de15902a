#include "compute/ramp.h"

#include "base/dtype.h"
#include "compute/convert.h"

enum { CHUNK = 1024 };

static void make_chunk(const syn_ramp *ramp, uint64_t *values, ptrdiff_t first, ptrdiff_t count) {
  if (ramp->is_whole) {
    const uint64_t start = ramp->first + (uint64_t)first * ramp->stride;
    v128_t next = wasm_u64x2_make(start, start + ramp->stride);
    const v128_t step = wasm_u64x2_splat(2 * ramp->stride);
    for (ptrdiff_t i = 0; i < count; i += 2, next = wasm_i64x2_add(next, step))
      wasm_v128_store(values + i, next);
    return;
  }
  const v128_t start = wasm_f64x2_splat(ramp->start), step = wasm_f64x2_splat(ramp->step);
  const v128_t scale = wasm_f64x2_splat(ramp->is_halved ? 2 : 1);
  v128_t index = wasm_f64x2_make((double)first, (double)first + 1);
  for (ptrdiff_t i = 0; i < count; i += 2, index = wasm_f64x2_add(index, wasm_f64x2_splat(2))) {
    const v128_t value = wasm_f64x2_mul(wasm_f64x2_add(wasm_f64x2_mul(index, step), start), scale);
    wasm_v128_store(values + i, ramp->floors ? wasm_f64x2_floor(value) : value);
  }
}

void syn_fill_ramp(const syn_tensor *out, const syn_ramp *ramp) {
  syn_converter converter;
  syn_converter_init(&converter, ramp->is_whole ? SYN_INT64 : SYN_FP64, out->dtype);
  uint64_t values[CHUNK];
  for (ptrdiff_t first = 0, size = syn_size(out), count; first < size; first += count) {
    count = syn_min(CHUNK, size - first);
    make_chunk(ramp, values, first, count);
    syn_convert_span(&converter, (char *)syn_data(out) + first * syn_width(out->dtype), values,
                     count);
  }
}
