// Finding the keys of kernels/sort_keys.h in a table of them.
#pragma once

#include "base/util.h"

// The keys of a tree are in nodes of one cache line. Each level above the lowest holds the last key
// of every node below it, and every level is padded with the highest key. Their top bits are
// flipped, since wasm compares signed lanes fastest.
#define SYN_NODE ((ptrdiff_t)64)

// A node has 8 keys or more, and there are fewer than 2^31.
#define SYN_MOST_LEVELS 11

typedef struct syn_key_tree {
  char *levels[SYN_MOST_LEVELS]; // the first has all the keys, ascending
  int depth;
  ptrdiff_t count; // at least 1
  ptrdiff_t size;  // of a key
} syn_key_tree;

// Flips the top bit of each key in a whole number of vectors.
void syn_flip_keys(char *keys, ptrdiff_t bytes, ptrdiff_t size);

// Counts the tree's keys that are below each flipped query.
void syn_rank_keys(const syn_key_tree *tree, int32_t *ranks, const char *queries, ptrdiff_t count);

// The same for the keys that are not above it. Overwrites the queries, in whole vectors.
void syn_rank_keys_right(const syn_key_tree *tree, int32_t *ranks, char *queries, ptrdiff_t count);

// Whether the key at each query's rank is the query itself.
void syn_match_keys(const syn_key_tree *tree, uint8_t *found, const int32_t *ranks,
                    const char *queries, ptrdiff_t count);

// A byte for each key from `low` on, and a last one, number `span`, that is 0 for all other keys.
typedef struct syn_key_flags {
  uint8_t *flags;
  uint64_t low, span;
} syn_key_flags;

void syn_look_up_keys(syn_key_flags table, uint8_t *found, const char *queries, ptrdiff_t count,
                      ptrdiff_t size);

// A hash table that numbers keys in the order in which they first come.
typedef struct syn_key_labels {
  uint16_t *slots; // 1 << bits of them, each 0 or a label plus 1
  uint64_t *keys;  // by label
  int32_t *firsts; // likewise: the position of the key's first occurrence
  int bits;
  int32_t count, most;
} syn_key_labels;

// Labels the keys at positions from `first`. False if there are too many, or too many collide.
bool syn_label_keys(syn_key_labels *table, int32_t *labels, const char *keys, ptrdiff_t first,
                    ptrdiff_t count, ptrdiff_t size);
