#include "compute/radix.h"

#include "kernels/copy.h"
#include "kernels/radix.h"
#include "parallel/parallel.h"
#include <string.h>

enum { FEW = 32, MAX_DIGIT_BITS = 11, MOST_PARTS = 8, SIFTED_LENGTH = 256 };

// One pass over the items, in parts that each have their own counts.
typedef struct pass_job {
  syn_radix_pass pass;
  uint32_t (*places)[1 << MAX_DIGIT_BITS];
  const char *from;
  char *to; // NULL while counting
  ptrdiff_t count, part_length, size;
} pass_job;

static void run_parts(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const pass_job *job = context;
  syn_radix_pass pass = job->pass;
  (void)worker;
  for (ptrdiff_t part = begin; part < end; part++) {
    pass.places = job->places[part];
    if (!job->to) memset(pass.places, 0, ((pass.mask | 3) + 1) * sizeof *pass.places);
    const ptrdiff_t first = part * job->part_length,
                    stop = first + syn_min(job->part_length, job->count - first);
    for (ptrdiff_t i = first, count; i < stop; i += count) {
      count = syn_min(SYN_SORT_CHUNK, stop - i);
      if (job->to)
        syn_scatter_items(&pass, job->to, job->from + i * job->size, count, job->size);
      else
        syn_count_digits(&pass, job->from + i * job->size, count, job->size);
    }
  }
}

static void sort_by_digits(char *items, char *spare, ptrdiff_t count, ptrdiff_t size) {
  syn_key_range range = {.low = UINT32_MAX};
  for (ptrdiff_t i = 0; i < count; i += SYN_SORT_CHUNK) {
    const ptrdiff_t first = syn_min(i, count - 4);
    syn_measure_keys(&range, items + first * size, syn_min(SYN_SORT_CHUNK, count - first), size);
  }
  if (range.low == range.high) return;
  // Only the bits that tell keys apart get a pass, and digits are no wider than the items can fill.
  const int shift = __builtin_ctz(range.bits), end = 32 - __builtin_clz(range.high - range.low);
  const ptrdiff_t widest = syn_min(33 - __builtin_clz((uint32_t)count), MAX_DIGIT_BITS);
  const int digit_bits = (int)syn_ceil_div(end - shift, syn_ceil_div(end - shift, widest));
  const ptrdiff_t parts = syn_min(syn_workers_for(count / 8), MOST_PARTS);
  uint32_t places[MOST_PARTS][1 << MAX_DIGIT_BITS];
  pass_job job = {{range.low, (uint32_t)shift, (1U << digit_bits) - 1, *places},
                  places,
                  items,
                  NULL,
                  count,
                  syn_ceil_div(count, parts),
                  size};
  for (; job.pass.shift < (uint32_t)end; job.pass.shift += (uint32_t)digit_bits) {
    job.to = NULL;
    syn_parallel_for(parts, count, run_parts, &job);
    syn_place_digits(&job.pass, parts, 1 << MAX_DIGIT_BITS);
    job.to = job.from == items ? spare : items;
    syn_parallel_for(parts, count, run_parts, &job);
    job.from = job.to;
  }
  if (job.from != items) syn_copy_bytes(items, job.from, count * size);
}

static void sort_in_any_order(char *items, char *spare, ptrdiff_t count, ptrdiff_t size) {
  if (count <= FEW)
    syn_insertion_sort(items, count, size);
  else
    sort_by_digits(items, spare, count, size);
}

static void swap_words(uint64_t *items, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i++) items[i] = items[i] << 32 | items[i] >> 32;
}

// Sorts only the items that are out of place, and merges them back. It gives up as soon as they
// are many, and has then changed only `spare`.
static bool sort_if_nearly_sorted(char *items, char *spare, ptrdiff_t count, ptrdiff_t size) {
  char *const end = spare + count * size;
  syn_sieve sieve = {spare, spare, end};
  for (ptrdiff_t done = 0, part = FEW; done < count; done += part) {
    part = syn_min(syn_min(syn_max(done, FEW), SYN_SORT_CHUNK), count - done);
    syn_sift_items(&sieve, items + done * size, part, size);
    if ((end - sieve.strays) / size > FEW / 2 + (done + part) / 4) return false;
  }
  const ptrdiff_t strays = (end - sieve.strays) / size;
  if (!strays) return true;
  // Ties must be in the order of their indices, which the sieve has lost.
  for (int round = size == 8 ? 0 : 1; round < 2; round++) {
    if (size == 8) swap_words((uint64_t *)sieve.strays, strays);
    sort_in_any_order(sieve.strays, items, strays, size);
  }
  for (ptrdiff_t done = 0; done < strays; done += FEW)
    items = syn_merge_strays(&sieve, items, syn_min(FEW, strays - done), size);
  syn_copy_bytes(items, sieve.first, sieve.kept - sieve.first);
  return true;
}

void syn_radix_sort(void *items, void *spare, ptrdiff_t count, ptrdiff_t size) {
  if (count < SIFTED_LENGTH || !sort_if_nearly_sorted(items, spare, count, size))
    sort_in_any_order(items, spare, count, size);
}

// Sorts each run of equal high words by the low ones. Returns where the last run ended.
static ptrdiff_t break_ties(uint64_t *order, const uint64_t *keys, ptrdiff_t first,
                            ptrdiff_t count) {
  for (const ptrdiff_t stop = syn_min(first + SYN_SORT_CHUNK, count); first < stop;) {
    ptrdiff_t end = first + 1;
    while (end < count && order[end] >> 32 == order[first] >> 32) end++;
    if (end - first > 1) {
      for (ptrdiff_t i = first; i < end; i++)
        order[i] = keys[(uint32_t)order[i]] << 32 | (uint32_t)order[i];
      syn_radix_sort(order + first, order + count, end - first, 8);
    }
    first = end;
  }
  return first;
}

static void number_keys(uint64_t *order, const char *keys, ptrdiff_t first, ptrdiff_t end,
                        ptrdiff_t size) {
  for (ptrdiff_t i = first; i < end; i++) {
    uint32_t high;
    memcpy(&high, keys + (i + 1) * size - 4, sizeof high);
    order[i] = (uint64_t)high << 32 | (uint32_t)i;
  }
}

void syn_order_keys(uint64_t *order, const void *keys, ptrdiff_t count, ptrdiff_t size) {
  for (ptrdiff_t i = 0; i < count; i += SYN_SORT_CHUNK)
    number_keys(order, keys, i, syn_min(i + SYN_SORT_CHUNK, count), size);
  syn_radix_sort(order, order + count, count, 8);
  for (ptrdiff_t i = 0; size == 8 && i < count;) i = break_ties(order, keys, i, count);
}
