#include "kernels/index.h"

#include "kernels/copy.h"

bool syn_wrap_indices(int32_t *indices, ptrdiff_t count, int32_t size) {
  const v128_t sizes = wasm_i32x4_splat(size);
  v128_t highest = wasm_i32x4_splat(0);
  for (ptrdiff_t i = 0; i < count; i += 4) {
    const v128_t given = wasm_v128_load(indices + i);
    const v128_t index = wasm_i32x4_add(given, wasm_v128_and(wasm_i32x4_shr(given, 31), sizes));
    highest = wasm_u32x4_max(highest, index);
    wasm_v128_store(indices + i, index);
  }
  return wasm_i32x4_all_true(wasm_u32x4_lt(highest, sizes));
}

SYN_INLINE void pick(syn_index_run run, size_t size) {
  const int32_t *place = run.places, *end = place + run.count;
  for (; end - place >= 4; place += 4, run.packed += 4 * size) {
    SYN_UNROLL for (size_t i = 0; i < 4; i++) {
      memcpy(run.packed + i * size, run.spread + place[i] * (ptrdiff_t)size, size);
    }
  }
  for (; place != end; place++, run.packed += size)
    memcpy(run.packed, run.spread + *place * (ptrdiff_t)size, size);
}

void syn_pick_items(const syn_index_run *run) {
  const ptrdiff_t bytes = run->bytes;
  if (bytes == 1)
    pick(*run, 1);
  else if (bytes == 2)
    pick(*run, 2);
  else if (bytes == 4)
    pick(*run, 4);
  else if (bytes == 8)
    pick(*run, 8);
  else if (bytes == 16)
    pick(*run, 16);
  else
    for (ptrdiff_t i = 0; i < run->count; i++)
      syn_copy_bytes(run->packed + i * bytes, run->spread + run->places[i] * bytes, bytes);
}

#define EACH_PLACE(name, type, statement)                                                          \
  static void name(const syn_index_run *run) {                                                     \
    type *spread = (type *)run->spread;                                                            \
    const type *value = (const type *)run->packed;                                                 \
    for (const int32_t *place = run->places, *end = place + run->count; place != end; place++)     \
      statement;                                                                                   \
  }

// A complex number is only as aligned as its parts.
typedef uint64_t bits_64 __attribute__((aligned(4)));
typedef float complex_64 __attribute__((vector_size(8), aligned(4)));
typedef double complex_128 __attribute__((vector_size(16), aligned(8)));

EACH_PLACE(put_8, uint8_t, spread[*place] = *value++)
EACH_PLACE(put_16, uint16_t, spread[*place] = *value++)
EACH_PLACE(put_32, uint32_t, spread[*place] = *value++)
EACH_PLACE(put_64, bits_64, spread[*place] = *value++)
EACH_PLACE(put_128, complex_128, spread[*place] = *value++)

void syn_put_items(const syn_index_run *run) {
  static syn_index_kernel *const by_size[] = {put_8, put_16, put_32, put_64, put_128};
  by_size[__builtin_ctz((unsigned)run->bytes)](run);
}

EACH_PLACE(add_32, uint32_t, spread[*place] += *value++)
EACH_PLACE(add_64, uint64_t, spread[*place] += *value++)
EACH_PLACE(add_f32, float, spread[*place] += *value++)
EACH_PLACE(add_f64, double, spread[*place] += *value++)
EACH_PLACE(add_c64, complex_64, spread[*place] += *value++)
EACH_PLACE(add_c128, complex_128, spread[*place] += *value++)

syn_index_kernel *const syn_add_items[SYN_DTYPE_COUNT] = {
    [SYN_INT32] = add_32,      [SYN_UINT32] = add_32,      [SYN_INT64] = add_64,
    [SYN_UINT64] = add_64,     [SYN_FP32] = add_f32,       [SYN_FP64] = add_f64,
    [SYN_COMPLEX64] = add_c64, [SYN_COMPLEX128] = add_c128};

void syn_count_items(const syn_index_run *run) {
  int32_t *counts = (int32_t *)run->spread;
  for (const int32_t *place = run->places, *end = place + run->count; place != end; place++)
    counts[*place]++;
}

// Empty stretches are skipped whole. The rest takes no branch on the data, as it would be missed.
ptrdiff_t syn_list_true(int32_t *places, const uint8_t *flags, ptrdiff_t count, int32_t first) {
  ptrdiff_t found = 0, i = 0;
  for (; i + SYN_VECTOR <= count; i += SYN_VECTOR) {
    if (!wasm_v128_any_true(wasm_v128_load(flags + i))) continue;
    SYN_UNROLL for (ptrdiff_t lane = 0; lane < SYN_VECTOR; lane++) {
      places[found] = first + (int32_t)(i + lane);
      found += flags[i + lane];
    }
  }
  for (; i < count; found += flags[i++]) places[found] = first + (int32_t)i;
  return found;
}
