#include "modules/numpy/compute/search.h"

#include "base/memory.h"
#include "compute/convert.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "kernels/sort_keys.h"
#include "modules/numpy/kernels/search.h"
#include "parallel/parallel.h"
#include <string.h>
#include <synor/index.h>

// From SPARSE elements of the list for each value, converting only those probed beats converting
// all. Flags may take FLAG_SHARE bytes for each element and value.
enum { BATCH = 512, CHUNK = 16384, SPARSE = 1024, FLAG_SHARE = 4 };

typedef struct search_job {
  syn_search search;
  syn_key_format format;
  syn_key_tree tree;
  syn_key_flags flags;
  bool is_right, finds;
} search_job;

static search_job job_of(const syn_search *search) {
  const syn_dtype dtype = search->common;
  syn_key_format format = {.size = syn_width(dtype)};
  if (!syn_is_unsigned(dtype)) format.sign = (uint64_t)1 << (8 * format.size - 1);
  if (syn_is_float(dtype)) format.infinity = format.sign - ((uint64_t)1 << (syn_digits(dtype) - 1));
  return (search_job){*search, format, {.count = search->list->shape[0], .size = format.size}};
}

// The keys of `count` adjacent elements, from `first` elements after the first of `a`.
static void load_keys(const search_job *job, void *keys, const syn_tensor *a, ptrdiff_t first,
                      ptrdiff_t count) {
  const void *elements = (const char *)syn_data(a) + first * syn_width(a->dtype);
  if (a->dtype != job->search.common) {
    syn_convert_elements(keys, job->search.common, elements, a->dtype, count);
    elements = keys;
  }
  syn_encode_keys(&job->format, keys, elements, count);
}

static uint64_t key_of(const search_job *job, const syn_tensor *a, ptrdiff_t place) {
  uint64_t keys[2];
  load_keys(job, keys, a, place, 1);
  return job->format.size == 4 ? (uint32_t)keys[0] : keys[0];
}

static void rank_sparsely(const search_job *job, const int32_t *sorter) {
  const syn_tensor *list = job->search.list;
  int32_t *ranks = job->search.answers;
  for (int32_t i = 0, count = syn_size(job->search.values); i < count; i++) {
    const uint64_t query = key_of(job, job->search.values, i);
    int32_t low = 0;
    for (int32_t high = list->shape[0]; low < high;) {
      const int32_t middle = low + (high - low) / 2;
      const ptrdiff_t index = sorter ? sorter[middle] : middle;
      const uint64_t key = key_of(job, list, index * list->strides[0]);
      if (key < query || (job->is_right && key == query))
        low = middle + 1;
      else
        high = middle;
    }
    ranks[i] = low;
  }
}

static void search_batches(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const search_job *job = context;
  const ptrdiff_t total = syn_size(job->search.values), size = job->format.size;
  _Alignas(SYN_VECTOR) char queries[BATCH * 8];
  int32_t own_ranks[BATCH];
  (void)worker;
  for (; begin < end; begin++) {
    const ptrdiff_t first = begin * BATCH, count = syn_min(BATCH, total - first);
    uint8_t *found = (uint8_t *)job->search.answers + first;
    load_keys(job, queries, job->search.values, first, count);
    if (job->flags.flags) {
      syn_look_up_keys(job->flags, found, queries, count, size);
      continue;
    }
    int32_t *ranks = job->finds ? own_ranks : (int32_t *)job->search.answers + first;
    syn_flip_keys(queries, count * size, size);
    if (job->is_right)
      syn_rank_keys_right(&job->tree, ranks, queries, count);
    else
      syn_rank_keys(&job->tree, ranks, queries, count);
    if (job->finds) syn_match_keys(&job->tree, found, ranks, queries, count);
  }
}

// Pads and flips the lowest level, and builds the others after it.
static void grow_tree(syn_key_tree *tree) {
  const ptrdiff_t size = tree->size;
  char *level = tree->levels[0];
  for (ptrdiff_t used = tree->count * size;;) {
    // At least one key is padding, so that no query is above all.
    const ptrdiff_t bytes = syn_round_up(used + !tree->depth, SYN_NODE);
    memset(level + used, 0xff, (size_t)(bytes - used));
    for (ptrdiff_t at = used + size - 1; tree->depth && at < bytes; at += size) level[at] = 0x7f;
    for (ptrdiff_t at = 0; !tree->depth && at < bytes; at += CHUNK)
      syn_flip_keys(level + at, syn_min(CHUNK, bytes - at), size);
    tree->levels[tree->depth++] = level;
    if (bytes == SYN_NODE) return;
    used = bytes / SYN_NODE * size;
    // What a short key spills is overwritten by the next, or by the padding.
    for (ptrdiff_t node = 0; node < bytes / SYN_NODE; node++)
      memmove(level + bytes + node * size, level + (node + 1) * SYN_NODE - size, 8);
    level += bytes;
  }
}

static void search_all(search_job *job) {
  const ptrdiff_t count = syn_size(job->search.values);
  if (!job->flags.flags) grow_tree(&job->tree);
  syn_parallel_for(syn_ceil_div(count, BATCH), (syn_work)count * (1 + 2 * job->tree.depth),
                   search_batches, job);
}

// Loads the keys of the job's tree, which lives in `*storage`.
static syn_status open_tree(search_job *job, const int32_t *sorter, syn_storage **storage) {
  const syn_tensor *list = job->search.list;
  const ptrdiff_t count = job->tree.count, size = job->format.size;
  syn_tensor dense = {0}, order = {.base = (void *)sorter, .dtype = SYN_INT32, .rank = 1};
  order.shape[0] = (int32_t)count;
  order.strides[0] = 1;
  SYN_TRY(sorter ? syn_take(list, &order, 0, &dense) : syn_dense_as(list, list->dtype, &dense));
  void *keys = NULL;
  // Each level is at most an eighth of the one below it, and some padding.
  const uint64_t bytes = (uint64_t)count * (uint64_t)size / 7 * 8 + 2 * SYN_NODE * SYN_MOST_LEVELS;
  const syn_status status =
      bytes > SYN_MAX_SIZE ? syn_out_of_memory(bytes) : syn_new_scratch(bytes, storage, &keys);
  for (ptrdiff_t i = 0; status == SYN_OK && i < count; i += CHUNK)
    load_keys(job, (char *)keys + i * size, &dense, i, syn_min(CHUNK, count - i));
  job->tree.levels[0] = keys;
  syn_release(&dense);
  return status;
}

syn_status syn_rank_values(const syn_search *search, const int32_t *sorter, bool is_right) {
  search_job job = job_of(search);
  job.is_right = is_right;
  if (syn_size(search->values) < job.tree.count / SPARSE) {
    rank_sparsely(&job, sorter);
    return SYN_OK;
  }
  syn_storage *storage;
  SYN_TRY(open_tree(&job, sorter, &storage));
  search_all(&job);
  syn_storage_release(storage);
  return SYN_OK;
}

// Gives the job flags, which live in `*storage`, if its keys lie close enough together.
static syn_status open_flags(search_job *job, syn_storage **storage) {
  const syn_key_tree tree = job->tree;
  const uint64_t low = syn_key_at(tree.levels[0], 0, tree.size);
  const uint64_t reach = syn_key_at(tree.levels[0], tree.count - 1, tree.size) - low;
  const uint64_t work = (uint64_t)tree.count + (uint64_t)syn_size(job->search.values);
  if (reach / FLAG_SHARE > work || reach >= 1 << 26) return SYN_OK;
  void *flags;
  SYN_TRY(syn_new_scratch(reach + 2, storage, &flags));
  job->flags = (syn_key_flags){memset(flags, 0, (size_t)reach + 2), low, reach + 1};
  for (ptrdiff_t i = 0; i < tree.count; i++)
    job->flags.flags[syn_key_at(tree.levels[0], i, tree.size) - low] = 1;
  return SYN_OK;
}

syn_status syn_find_values(const syn_search *search) {
  search_job job = job_of(search);
  job.finds = true;
  syn_storage *keys, *flags = NULL;
  SYN_TRY(open_tree(&job, NULL, &keys));
  // NaNs have the highest key, and equal nothing.
  const uint64_t nan = job.format.size == 4 ? UINT32_MAX : UINT64_MAX;
  while (job.format.infinity && job.tree.count &&
         syn_key_at(job.tree.levels[0], job.tree.count - 1, job.format.size) == nan)
    job.tree.count--;
  const syn_status status = job.tree.count ? open_flags(&job, &flags) : SYN_OK;
  if (!job.tree.count)
    memset(search->answers, 0, (size_t)syn_size(search->values));
  else if (status == SYN_OK)
    search_all(&job);
  syn_storage_release(keys);
  syn_storage_release(flags);
  return status;
}

syn_status syn_label_values(const syn_search *search, syn_tensor *firsts) {
  const search_job job = job_of(search);
  const int32_t most = firsts->shape[0];
  // At most a quarter of the slots are ever taken.
  const int bits = 34 - __builtin_clz((uint32_t)most);
  syn_storage *storage;
  void *keys;
  SYN_TRY(syn_new_scratch(8 * (uint64_t)most + (2U << bits), &storage, &keys));
  syn_key_labels table = {
      memset((uint64_t *)keys + most, 0, 2U << bits), keys, firsts->base, bits, 0, most};
  _Alignas(SYN_VECTOR) char batch[BATCH * 8];
  bool fits = true;
  for (ptrdiff_t first = 0, count; fits && first < job.tree.count; first += count) {
    count = syn_min(BATCH, job.tree.count - first);
    load_keys(&job, batch, search->values, first, count);
    fits = syn_label_keys(&table, search->answers, batch, first, count, job.format.size);
  }
  firsts->shape[0] = fits ? table.count : 0;
  syn_storage_release(storage);
  return SYN_OK;
}
