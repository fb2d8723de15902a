#include "modules/numpy/kernels/search.h"

#include "kernels/sort_keys.h"

// Wasm has no gather, so the probes are scalar. No branch depends on a key, and the searches of a
// group are independent, so their cache misses overlap.
#define RANK_KEYS(name, type)                                                                      \
  static void name(const type *keys, ptrdiff_t length, int32_t *ranks, const type *queries,        \
                   bool is_right) {                                                                \
    type bounds[SYN_SEARCHES];                                                                     \
    for (ptrdiff_t i = 0; i < SYN_SEARCHES; i++) {                                                 \
      bounds[i] = queries[i] + is_right;                                                           \
      ranks[i] = 0;                                                                                \
    }                                                                                              \
    /* A rank lies among the next `left` values, and each round halves those. */                   \
    for (uint32_t left = (uint32_t)length + 1, half; (half = left / 2); left -= half) {            \
      const type *probes = keys + half - 1;                                                        \
      SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_SEARCHES; i++) {                                    \
        ranks[i] += (int32_t)half * (probes[ranks[i]] < bounds[i]);                                \
      }                                                                                            \
    }                                                                                              \
    /* The bound of the highest key has wrapped. */                                                \
    for (ptrdiff_t i = 0; is_right && i < SYN_SEARCHES; i++)                                       \
      if (!bounds[i]) ranks[i] = (int32_t)length;                                                  \
  }

RANK_KEYS(rank_32, uint32_t)
RANK_KEYS(rank_64, uint64_t)

void syn_rank_keys(const syn_key_table *table, int32_t *ranks, const char *queries, ptrdiff_t count,
                   bool is_right) {
  const void *keys = table->keys;
  for (ptrdiff_t i = 0; i < count; i += SYN_SEARCHES) {
    const void *group = queries + i * table->size;
    if (table->size == 4)
      rank_32(keys, table->count, ranks + i, group, is_right);
    else
      rank_64(keys, table->count, ranks + i, group, is_right);
  }
}

void syn_match_keys(const syn_key_table *table, uint8_t *found, const int32_t *ranks,
                    const char *queries, ptrdiff_t count) {
  const syn_key_table own = *table;
  for (ptrdiff_t i = 0; i < count; i++)
    found[i] = syn_key_at(own.keys, ranks[i] - (ranks[i] > 0), own.size) ==
               syn_key_at(queries, i, own.size);
}

void syn_look_up_keys(syn_key_flags table, uint8_t *found, const char *queries, ptrdiff_t count,
                      ptrdiff_t size) {
  for (ptrdiff_t i = 0; i < count; i++) {
    const uint64_t place = syn_key_at(queries, i, size) - table.low;
    found[i] = table.flags[place < table.span ? place : table.span];
  }
}
