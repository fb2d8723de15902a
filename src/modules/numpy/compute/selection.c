#include "modules/numpy/compute/selection.h"

#include "base/error.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include <math.h>

enum {
  SAMPLED_LENGTH = 256,
  // After this many splits, pivots halve the range of values instead, which no input can defeat.
  TRUSTED_SPLITS = 32,
  BATCH_KEYS = 2048,
};

static int64_t median_of_three(const char *keys, ptrdiff_t length, ptrdiff_t size) {
  const int64_t a = syn_signed_key(keys, length / 4, size),
                b = syn_signed_key(keys, length / 2, size),
                c = syn_signed_key(keys, length - length / 4, size);
  const int64_t low = a < b ? a : b, high = a < b ? b : a, capped = c < high ? c : high;
  return capped < low ? low : capped;
}

// As Floyd and Rivest do, aims a little past `rank`, so that it likely falls in the smaller part.
static int64_t sampled_pivot(char *keys, ptrdiff_t length, ptrdiff_t size, ptrdiff_t rank) {
  const ptrdiff_t samples = (ptrdiff_t)sqrt((double)length), stretch = length / samples;
  uint32_t random = (uint32_t)length;
  for (ptrdiff_t i = 0; i < samples; i++) {
    random = random * 1664525 + 1013904223;
    const ptrdiff_t at = i * stretch + (ptrdiff_t)((uint64_t)random * (uint64_t)stretch >> 32);
    const int64_t key = syn_signed_key(keys, at, size);
    syn_set_signed_key(keys, at, size, syn_signed_key(keys, i, size));
    syn_set_signed_key(keys, i, size, key);
  }
  const double share = (double)rank / (double)length, expected = share * (double)samples;
  const double margin = 1 + 1.5 * sqrt(expected * (1 - share));
  const int32_t aim = (int32_t)(share < 0.5 ? expected + margin : expected - margin);
  syn_select_keys(keys, samples, size, &aim, 1);
  return syn_signed_key(keys, aim, size);
}

// No key from `begin` to `end` is outside `low` to `high`. A struct of these arguments would cost
// more to copy than a short line does to sort.
static void select_within(char *line, ptrdiff_t begin, ptrdiff_t end, ptrdiff_t size,
                          const int32_t *ranks, ptrdiff_t count, int64_t low, int64_t high,
                          int splits) {
  while (count && low != high) {
    char *keys = line + begin * size;
    const ptrdiff_t length = end - begin;
    if (length <= SYN_FEW_KEYS) {
      syn_sort_few_keys(keys, length, size);
      return;
    }
    int64_t pivot = (low >> 1) + (high >> 1) + 1;
    if (splits++ < TRUSTED_SPLITS)
      pivot = length < SAMPLED_LENGTH ? median_of_three(keys, length, size)
                                      : sampled_pivot(keys, length, size, ranks[count / 2] - begin);
    // This parts the ties of the least key from the rest, and they need no more work.
    if (pivot == low) pivot++;
    const ptrdiff_t middle = begin + syn_split_keys(keys, length, size, pivot);
    ptrdiff_t lesser = 0;
    while (lesser < count && ranks[lesser] < middle) lesser++;
    if (lesser) select_within(line, begin, middle, size, ranks, lesser, low, pivot - 1, splits);
    begin = middle;
    ranks += lesser;
    count -= lesser;
    low = pivot;
  }
}

static void select_between(char *keys, ptrdiff_t begin, ptrdiff_t end, ptrdiff_t size,
                           const int32_t *ranks, ptrdiff_t count) {
  const int64_t high = syn_highest_key(size);
  select_within(keys, begin, end, size, ranks, count, ~high, high, 0);
}

void syn_select_keys(char *keys, ptrdiff_t length, ptrdiff_t size, const int32_t *ranks,
                     ptrdiff_t count) {
  select_between(keys, 0, length, size, ranks, count);
}

// An item holds one word of a key above its index.
static int64_t item_of(int64_t word, int64_t index) {
  return (int64_t)((uint64_t)word << 32 | (uint32_t)index);
}

// Gathers the items that share a rank's high word, and selects among them by the low one.
static void break_ties(int64_t *items, const int64_t *keys, ptrdiff_t length, const int32_t *ranks,
                       ptrdiff_t count) {
  for (ptrdiff_t first = 0, next = 0, done = 0; first < count; first = next) {
    const int64_t word = items[ranks[first]] >> 32;
    while (next < count && items[ranks[next]] >> 32 == word) next++;
    const ptrdiff_t last = ranks[next - 1], limit = next < count ? ranks[next] : length;
    const ptrdiff_t begin =
        done + syn_split_keys((char *)(items + done), ranks[first] - done, 8, item_of(word, 0));
    done = last + syn_split_keys((char *)(items + last), limit - last, 8, item_of(word, -1));
    for (ptrdiff_t i = begin; i < done; i++)
      items[i] = item_of(keys[(uint32_t)items[i]] ^ INT32_MIN, items[i]);
    select_between((char *)items, begin, done, 8, ranks + first, next - first);
  }
}

void syn_select_indices(int32_t *indices, int64_t *items, const char *keys, ptrdiff_t length,
                        ptrdiff_t size, const int32_t *ranks, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < length; i++) {
    int32_t high;
    memcpy(&high, keys + (i + 1) * size - 4, sizeof high);
    items[i] = item_of(high, i);
  }
  syn_select_keys((char *)items, length, 8, ranks, count);
  if (size == 8) break_ties(items, (const int64_t *)keys, length, ranks, count);
  for (ptrdiff_t i = 0; i < length; i++) indices[i] = (int32_t)(items[i] & INT32_MAX);
}

syn_status syn_open_key_lines(const syn_tensor *a, unsigned mask, syn_key_lines *lines) {
  syn_tensor moved = *a;
  moved.rank = 0;
  lines->length = 1;
  for (unsigned is_along = 0; is_along < 2; is_along++) {
    for (int i = 0; i < a->rank; i++) {
      if ((mask >> i & 1) != is_along) continue;
      syn_append_axis(&moved, a->shape[i], a->strides[i]);
      if (is_along) lines->length *= a->shape[i];
    }
  }
  syn_dtype dtype = a->dtype;
  if (syn_width(dtype) < 4) dtype = syn_is_float(dtype) ? SYN_FP32 : SYN_INT32;
  const bool is_ready = dtype == a->dtype && syn_is_contiguous(&moved);
  SYN_TRY(is_ready ? syn_new_tensor(moved.shape, moved.rank, dtype, &lines->keys)
                   : syn_copy_as(&moved, dtype, &lines->keys));
  lines->elements = syn_data(is_ready ? a : &lines->keys);
  lines->count = syn_size(a) / lines->length;
  lines->size = syn_width(dtype);
  lines->batch = syn_ceil_div(BATCH_KEYS, lines->length);
  return SYN_OK;
}
