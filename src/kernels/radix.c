#include "kernels/radix.h"

#include "base/simd.h"
#include "kernels/sort_keys.h"
#include <string.h>

SYN_INLINE uint32_t key_of(uint64_t item, ptrdiff_t size) {
  return (uint32_t)(size == 4 ? item : item >> 32);
}

SYN_INLINE void put(void *items, ptrdiff_t index, uint64_t item, ptrdiff_t size) {
  if (size == 4)
    ((uint32_t *)items)[index] = (uint32_t)item;
  else
    ((uint64_t *)items)[index] = item;
}

void syn_measure_keys(syn_key_range *range, const void *items, ptrdiff_t count, ptrdiff_t size) {
  v128_t low = wasm_u32x4_splat(range->low), high = wasm_u32x4_splat(range->high);
  v128_t bits = wasm_u32x4_splat(range->bits);
  for (ptrdiff_t i = 0; i < count; i += 4) {
    const char *at = (const char *)items + syn_min(i, count - 4) * size;
    v128_t keys = wasm_v128_load(at);
    if (size == 8) keys = wasm_i32x4_shuffle(keys, wasm_v128_load(at + SYN_VECTOR), 1, 3, 5, 7);
    low = wasm_u32x4_min(low, keys);
    high = wasm_u32x4_max(high, keys);
    bits = wasm_v128_or(bits, keys);
  }
  for (int turn = 0; turn < 3; turn++) {
    low = wasm_u32x4_min(low, wasm_i32x4_shuffle(low, low, 1, 2, 3, 0));
    high = wasm_u32x4_max(high, wasm_i32x4_shuffle(high, high, 1, 2, 3, 0));
    bits = wasm_v128_or(bits, wasm_i32x4_shuffle(bits, bits, 1, 2, 3, 0));
  }
  *range = (syn_key_range){wasm_u32x4_extract_lane(low, 0), wasm_u32x4_extract_lane(high, 0),
                           wasm_u32x4_extract_lane(bits, 0)};
}

SYN_INLINE void visit(syn_radix_pass pass, void *target, uint64_t item, ptrdiff_t size,
                      bool moves) {
  const uint32_t place = pass.places[(key_of(item, size) - pass.low) >> pass.shift & pass.mask]++;
  if (moves) put(target, (ptrdiff_t)place, item, size);
}

SYN_INLINE void visit_all(syn_radix_pass pass, void *target, const char *items, ptrdiff_t count,
                          ptrdiff_t size, bool moves) {
  for (; count >= 4; count -= 4, items += 4 * size) {
    uint64_t group[4];
    SYN_UNROLL for (int i = 0; i < 4; i++) group[i] = syn_key_at(items, i, size);
    SYN_UNROLL for (int i = 0; i < 4; i++) visit(pass, target, group[i], size, moves);
  }
  for (ptrdiff_t i = 0; i < count; i++)
    visit(pass, target, syn_key_at(items, i, size), size, moves);
}

void syn_count_digits(const syn_radix_pass *pass, const void *items, ptrdiff_t count,
                      ptrdiff_t size) {
  if (size == 4)
    visit_all(*pass, NULL, items, count, 4, false);
  else
    visit_all(*pass, NULL, items, count, 8, false);
}

void syn_scatter_items(const syn_radix_pass *pass, void *target, const void *items, ptrdiff_t count,
                       ptrdiff_t size) {
  if (size == 4)
    visit_all(*pass, target, items, count, 4, true);
  else
    visit_all(*pass, target, items, count, 8, true);
}

void syn_place_digits(const syn_radix_pass *pass, ptrdiff_t parts, ptrdiff_t step) {
  const v128_t zero = wasm_i32x4_splat(0);
  v128_t before = zero;
  for (uint32_t *at = pass->places, *last = at + pass->mask; at <= last; at += 4) {
    v128_t counts = wasm_v128_load(at);
    for (ptrdiff_t i = 1; i < parts; i++)
      counts = wasm_i32x4_add(counts, wasm_v128_load(at + i * step));
    v128_t sums = wasm_i32x4_add(counts, wasm_i32x4_shuffle(zero, counts, 3, 4, 5, 6));
    sums = wasm_i32x4_add(sums, wasm_i32x4_shuffle(zero, sums, 2, 3, 4, 5));
    v128_t place = wasm_i32x4_add(before, wasm_i32x4_sub(sums, counts));
    for (ptrdiff_t i = 0; i < parts; i++) {
      const v128_t own = wasm_v128_load(at + i * step);
      wasm_v128_store(at + i * step, place);
      place = wasm_i32x4_add(place, own);
    }
    before = wasm_i32x4_add(before, wasm_i32x4_shuffle(sums, sums, 3, 3, 3, 3));
  }
}

// Whether the four items at `at` each follow the one before them.
SYN_INLINE bool rise(const char *at, ptrdiff_t size) {
  if (size == 4)
    return wasm_i32x4_all_true(wasm_u32x4_ge(wasm_v128_load(at), wasm_v128_load(at - 4)));
  bool rises = true;
  SYN_UNROLL for (int i = 0; i < 4; i++) rises &= syn_key_at(at, i, 8) >= syn_key_at(at, i - 1, 8);
  return rises;
}

SYN_INLINE void sift(syn_sieve *sieve, const char *at, ptrdiff_t count, ptrdiff_t size) {
  char *kept = sieve->kept, *strays = sieve->strays;
  const char *first = sieve->first, *end = at + count * size;
  while (at != end) {
    const uint64_t item = syn_key_at(at, 0, size);
    at += size;
    if (kept != first && item < syn_key_at(kept, -1, size)) {
      kept -= size, strays -= 2 * size;
      put(strays, 1, syn_key_at(kept, 0, size), size);
      put(strays, 0, item, size);
      continue;
    }
    put(kept, 0, item, size);
    for (kept += size; end - at >= 4 * size && rise(at, size); at += 4 * size, kept += 4 * size)
      memcpy(kept, at, 4 * (size_t)size);
  }
  sieve->kept = kept, sieve->strays = strays;
}

void syn_sift_items(syn_sieve *sieve, const void *items, ptrdiff_t count, ptrdiff_t size) {
  if (size == 4)
    sift(sieve, items, count, 4);
  else
    sift(sieve, items, count, 8);
}

SYN_INLINE char *merge(syn_sieve *sieve, char *target, ptrdiff_t count, ptrdiff_t size) {
  char *run = sieve->first;
  const char *end = sieve->kept;
  for (; count; count--, sieve->strays += size, target += size) {
    const uint64_t stray = syn_key_at(sieve->strays, 0, size);
    for (; end - run >= 4 * size && syn_key_at(run, 3, size) < stray;
         run += 4 * size, target += 4 * size)
      memcpy(target, run, 4 * (size_t)size);
    for (; run != end && syn_key_at(run, 0, size) < stray; run += size, target += size)
      memcpy(target, run, (size_t)size);
    put(target, 0, stray, size);
  }
  sieve->first = run;
  return target;
}

char *syn_merge_strays(syn_sieve *sieve, char *target, ptrdiff_t count, ptrdiff_t size) {
  return size == 4 ? merge(sieve, target, count, 4) : merge(sieve, target, count, 8);
}

// Each item sinks all the way with no branch on the data, which would be mispredicted.
SYN_INLINE void insert_all(void *items, ptrdiff_t count, ptrdiff_t size) {
  for (ptrdiff_t i = 1; i < count; i++) {
    uint64_t item = syn_key_at(items, i, size);
    for (ptrdiff_t j = i; j > 0; j--) {
      const uint64_t other = syn_key_at(items, j - 1, size);
      put(items, j, other > item ? other : item, size);
      item = other > item ? item : other;
    }
    put(items, 0, item, size);
  }
}

void syn_insertion_sort(void *items, ptrdiff_t count, ptrdiff_t size) {
  if (size == 4)
    insert_all(items, count, 4);
  else
    insert_all(items, count, 8);
}

void syn_count_bytes(uint32_t *counts, const uint8_t *bytes, ptrdiff_t count) {
  for (; count >= 4; count -= 4, bytes += 4) {
    SYN_UNROLL for (int i = 0; i < 4; i++) counts[bytes[i]]++;
  }
  for (ptrdiff_t i = 0; i < count; i++) counts[bytes[i]]++;
}
