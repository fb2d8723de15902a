// The steps of a stable sort by 32-bit keys. An item of 4 bytes is a key; one of 8 bytes holds a
// key above an index.
#pragma once

#include "base/util.h"

typedef struct syn_key_range {
  uint32_t low, high;
  uint32_t bits; // those set in any key
} syn_key_range;

// The digit of a key is `(key - low) >> shift & mask`.
typedef struct syn_radix_pass {
  uint32_t low, shift, mask;
  uint32_t *places; // by digit
} syn_radix_pass;

// Widens `range`, for four items or more.
void syn_measure_keys(syn_key_range *range, const void *items, ptrdiff_t count, ptrdiff_t size);

void syn_count_digits(const syn_radix_pass *pass, const void *items, ptrdiff_t count,
                      ptrdiff_t size);

// Turns the counts of each part, which are `step` apart, into the place of its first item of each
// digit.
void syn_place_digits(const syn_radix_pass *pass, ptrdiff_t parts, ptrdiff_t step);

void syn_scatter_items(const syn_radix_pass *pass, void *target, const void *items, ptrdiff_t count,
                       ptrdiff_t size);

// Parts items into a rising run, which grows up from `kept`, and strays, which grow down from
// `strays`.
typedef struct syn_sieve {
  char *first, *kept, *strays;
} syn_sieve;

// An item below the last one kept takes that one along, as either may be the one out of place.
void syn_sift_items(syn_sieve *sieve, const void *items, ptrdiff_t count, ptrdiff_t size);

// Merges up to `count` sorted strays with the run, from its front. Returns where the writing ended.
char *syn_merge_strays(syn_sieve *sieve, char *target, ptrdiff_t count, ptrdiff_t size);

// For a few items only: the time is quadratic.
void syn_insertion_sort(void *items, ptrdiff_t count, ptrdiff_t size);

// Adds to 256 counts.
void syn_count_bytes(uint32_t *counts, const uint8_t *bytes, ptrdiff_t count);
