// The few exports that JavaScript needs beyond the public API.
#include "base/error.h"
#include "base/memory.h"
#include "wasm/abi.h"
#include "wasm/layouts.h"
#include <emscripten/heap.h>
#include <synor/synor.h>

void emscripten_notify_memory_growth(size_t memory_index);

#define CHECK_FIELD(field, word) _Static_assert(offsetof(syn_tensor, field) == (word) * 4UL, #field)
CHECK_FIELD(storage, SYN_FIELD_STORAGE);
CHECK_FIELD(base, SYN_FIELD_BASE);
CHECK_FIELD(offset, SYN_FIELD_OFFSET);
CHECK_FIELD(dtype, SYN_FIELD_DTYPE);
CHECK_FIELD(is_number, SYN_FIELD_IS_NUMBER);
CHECK_FIELD(rank, SYN_FIELD_RANK);
CHECK_FIELD(shape, SYN_FIELD_SHAPE);
CHECK_FIELD(strides, SYN_FIELD_STRIDES);
_Static_assert(sizeof(syn_tensor) == SYN_FIELD_END * 4UL, "syn_tensor");

void *syn_wasm_areas(void) {
  static _Alignas(64) char areas[SYN_AREA_FRAME + 2 * SYN_AREA_TRANSFER];
  return areas;
}

syn_status syn_wasm_reserve(double bytes, syn_tensor *result) {
  syn_begin("reserve");
  return syn_storage_new((uint64_t)bytes, &result->storage, &result->base);
}

uint32_t syn_wasm_build_id(void) { return SYN_BUILD_ID; }

// Replaces Emscripten's, which grows by just what is asked: each growth costs the host a system
// call and new views, so take an eighth more where the limit allows.
int emscripten_resize_heap(size_t bytes) {
  const size_t have = __builtin_wasm_memory_size(0), need = (bytes - 1) / WASM_PAGE_SIZE + 1;
  if (__builtin_wasm_memory_grow(0, need + need / 8 - have) == SIZE_MAX &&
      __builtin_wasm_memory_grow(0, need - have) == SIZE_MAX)
    return 0;
  emscripten_notify_memory_growth(0);
  return 1;
}
