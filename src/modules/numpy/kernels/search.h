// Finding the keys of kernels/sort_keys.h in a table of them.
#pragma once

#include "base/util.h"

// How many searches run side by side. Buffers of queries and answers are padded to a multiple.
#define SYN_SEARCHES ((ptrdiff_t)16)

typedef struct syn_key_table {
  const char *keys; // ascending
  ptrdiff_t count;  // at least 1
  ptrdiff_t size;   // of a key
} syn_key_table;

// Counts the table's keys that are below each query or, with `is_right`, not above it.
void syn_rank_keys(const syn_key_table *table, int32_t *ranks, const char *queries, ptrdiff_t count,
                   bool is_right);

// Whether the last key of each query's right rank is the query itself.
void syn_match_keys(const syn_key_table *table, uint8_t *found, const int32_t *ranks,
                    const char *queries, ptrdiff_t count);

// A byte for each key from `low` on, and a last one, number `span`, that is 0 for all other keys.
typedef struct syn_key_flags {
  uint8_t *flags;
  uint64_t low, span;
} syn_key_flags;

void syn_look_up_keys(syn_key_flags table, uint8_t *found, const char *queries, ptrdiff_t count,
                      ptrdiff_t size);
