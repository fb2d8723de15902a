#include "modules/numpy/kernels/search.h"

#include "base/simd.h"
#include "kernels/sort_keys.h"
#include <string.h>

static v128_t top_bits(ptrdiff_t size) {
  return size == 4 ? wasm_i32x4_splat(INT32_MIN) : wasm_i64x2_splat(INT64_MIN);
}

void syn_flip_keys(char *keys, ptrdiff_t bytes, ptrdiff_t size) {
  const v128_t top = top_bits(size);
  for (ptrdiff_t at = 0; at < bytes; at += SYN_VECTOR)
    wasm_v128_store(keys + at, wasm_v128_xor(wasm_v128_load(keys + at), top));
}

// Takes each query from its node of `level` to a key in that. No branch depends on a key, and the
// queries are independent, so their cache misses overlap.
SYN_INLINE void descend(const char *level, int32_t *ranks, const char *queries, ptrdiff_t count,
                        ptrdiff_t size) {
  for (const int32_t *end = ranks + count; ranks != end; ranks++, queries += size) {
    const v128_t query = syn_load_splat(queries, size);
    const char *node = level + *ranks * SYN_NODE;
    v128_t below[SYN_NODE / SYN_VECTOR];
    SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_NODE / SYN_VECTOR; i++) {
      const v128_t keys = wasm_v128_load(node + i * SYN_VECTOR);
      below[i] = size == 4 ? wasm_i32x4_gt(query, keys) : wasm_i64x2_gt(query, keys);
    }
    const unsigned words =
        (unsigned)__builtin_popcount((unsigned)wasm_i8x16_bitmask(syn_narrow_masks(below, 4)));
    *ranks = *ranks * (int32_t)(SYN_NODE / size) + (int32_t)(size == 4 ? words : words / 2);
  }
}

void syn_rank_keys(const syn_key_tree *tree, int32_t *ranks, const char *queries, ptrdiff_t count) {
  memset(ranks, 0, 4 * (size_t)count);
  for (int level = tree->depth; level--;) {
    if (tree->size == 4)
      descend(tree->levels[level], ranks, queries, count, 4);
    else
      descend(tree->levels[level], ranks, queries, count, 8);
  }
}

void syn_rank_keys_right(const syn_key_tree *tree, int32_t *ranks, char *queries, ptrdiff_t count) {
  const ptrdiff_t size = tree->size;
  const v128_t ones = wasm_i32x4_splat(-1);
  for (ptrdiff_t at = 0; at < count * size; at += SYN_VECTOR) {
    const v128_t x = wasm_v128_load(queries + at);
    wasm_v128_store(queries + at, size == 4 ? wasm_i32x4_sub(x, ones) : wasm_i64x2_sub(x, ones));
  }
  syn_rank_keys(tree, ranks, queries, count);
  // The highest key has wrapped to the lowest.
  for (ptrdiff_t i = 0; i < count; i++)
    if (syn_key_at(queries, i, size) == (uint64_t)1 << (8 * size - 1))
      ranks[i] = (int32_t)tree->count;
}

void syn_match_keys(const syn_key_tree *tree, uint8_t *found, const int32_t *ranks,
                    const char *queries, ptrdiff_t count) {
  const char *keys = tree->levels[0];
  const ptrdiff_t size = tree->size, length = tree->count;
  for (ptrdiff_t i = 0; i < count; i++) {
    const bool is_equal = syn_key_at(keys, ranks[i], size) == syn_key_at(queries, i, size);
    found[i] = is_equal & (ranks[i] < length);
  }
}

void syn_look_up_keys(syn_key_flags table, uint8_t *found, const char *queries, ptrdiff_t count,
                      ptrdiff_t size) {
  for (ptrdiff_t i = 0; i < count; i++) {
    const uint64_t place = syn_key_at(queries, i, size) - table.low;
    found[i] = table.flags[place < table.span ? place : table.span];
  }
}

bool syn_label_keys(syn_key_labels *table, int32_t *labels, const char *keys, ptrdiff_t first,
                    ptrdiff_t count, ptrdiff_t size) {
  // Bounding the probes keeps the time linear, whatever the keys are.
  enum { MOST_PROBES = 24 };
  const syn_key_labels own = *table;
  const size_t mask = ((size_t)1 << own.bits) - 1;
  for (ptrdiff_t i = 0; i < count; i++) {
    const uint64_t key = syn_key_at(keys, i, size);
    size_t slot = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15 >> (64 - own.bits));
    for (int probes = 0; own.slots[slot] && own.keys[own.slots[slot] - 1] != key;) {
      if (++probes == MOST_PROBES) return false;
      slot = (slot + 1) & mask;
    }
    if (!own.slots[slot]) {
      if (table->count == own.most) return false;
      own.keys[table->count] = key;
      own.firsts[table->count] = (int32_t)(first + i);
      own.slots[slot] = (uint16_t)++table->count;
    }
    labels[first + i] = own.slots[slot] - 1;
  }
  return true;
}
