// The steps of selection, on signed keys of 4 or 8 bytes that order as their elements do.
#pragma once

#include "base/dtype.h"

#define SYN_FEW_KEYS 16

static inline int64_t syn_signed_key(const char *keys, ptrdiff_t index, ptrdiff_t size) {
  return size == 4 ? ((const int32_t *)keys)[index] : ((const int64_t *)keys)[index];
}

static inline void syn_set_signed_key(char *keys, ptrdiff_t index, ptrdiff_t size, int64_t key) {
  if (size == 4)
    ((int32_t *)keys)[index] = (int32_t)key;
  else
    ((int64_t *)keys)[index] = key;
}

// It is also the key of every NaN.
static inline int64_t syn_highest_key(ptrdiff_t size) { return size == 4 ? INT32_MAX : INT64_MAX; }

// Turns elements into keys, or keys back into elements, perhaps in place. Returns whether it met a
// NaN element.
bool syn_recode_keys(char *target, const char *source, ptrdiff_t count, syn_dtype dtype,
                     bool is_decoding);

// Moves the keys that are below `pivot` to the front, and returns their count.
ptrdiff_t syn_split_keys(char *keys, ptrdiff_t count, ptrdiff_t size, int64_t pivot);

// Sorts at most SYN_FEW_KEYS, with no branch on their values.
void syn_sort_few_keys(char *keys, ptrdiff_t count, ptrdiff_t size);
