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
  syn_key_table table;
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
  const ptrdiff_t total = syn_size(job->search.values);
  _Alignas(SYN_VECTOR) char queries[BATCH * 8];
  int32_t ranks[BATCH];
  (void)worker;
  for (; begin < end; begin++) {
    const ptrdiff_t first = begin * BATCH, count = syn_min(BATCH, total - first);
    const ptrdiff_t padding = syn_round_up(count, SYN_SEARCHES) - count, size = job->format.size;
    uint8_t *found = (uint8_t *)job->search.answers + first;
    load_keys(job, queries, job->search.values, first, count);
    memset(queries + count * size, 0, (size_t)(padding * size));
    if (job->flags.flags) {
      syn_look_up_keys(job->flags, found, queries, count, size);
      continue;
    }
    syn_rank_keys(&job->table, ranks, queries, count, job->is_right);
    if (job->finds)
      syn_match_keys(&job->table, found, ranks, queries, count);
    else
      syn_copy_bytes((char *)job->search.answers + 4 * first, (const char *)ranks, 4 * count);
  }
}

static void search_all(const search_job *job) {
  const ptrdiff_t count = syn_size(job->search.values);
  const syn_work each = job->flags.flags ? 1 : 32 - __builtin_clz((uint32_t)job->table.count);
  syn_parallel_for(syn_ceil_div(count, BATCH), count * each, search_batches, job);
}

// Makes the job's table, which lives in `*storage`.
static syn_status open_table(search_job *job, const int32_t *sorter, syn_storage **storage) {
  const syn_tensor *list = job->search.list;
  const ptrdiff_t count = job->table.count, size = job->format.size;
  syn_tensor dense = {0}, order = {.base = (void *)sorter, .dtype = SYN_INT32, .rank = 1};
  order.shape[0] = (int32_t)count;
  order.strides[0] = 1;
  SYN_TRY(sorter ? syn_take(list, &order, 0, &dense) : syn_dense_as(list, list->dtype, &dense));
  void *keys = NULL;
  const syn_status status =
      syn_new_scratch((uint64_t)count * (uint64_t)size + SYN_VECTOR, storage, &keys);
  for (ptrdiff_t i = 0; status == SYN_OK && i < count; i += CHUNK)
    load_keys(job, (char *)keys + i * size, &dense, i, syn_min(CHUNK, count - i));
  job->table.keys = keys;
  syn_release(&dense);
  return status;
}

syn_status syn_rank_values(const syn_search *search, const int32_t *sorter, bool is_right) {
  search_job job = job_of(search);
  job.is_right = is_right;
  if (syn_size(search->values) < job.table.count / SPARSE) {
    rank_sparsely(&job, sorter);
    return SYN_OK;
  }
  syn_storage *storage;
  SYN_TRY(open_table(&job, sorter, &storage));
  search_all(&job);
  syn_storage_release(storage);
  return SYN_OK;
}

// Gives the job flags, which live in `*storage`, if its keys lie close enough together.
static syn_status open_flags(search_job *job, syn_storage **storage) {
  const syn_key_table table = job->table;
  const uint64_t low = syn_key_at(table.keys, 0, table.size);
  const uint64_t reach = syn_key_at(table.keys, table.count - 1, table.size) - low;
  const uint64_t work = (uint64_t)table.count + (uint64_t)syn_size(job->search.values);
  if (reach / FLAG_SHARE > work || reach >= 1 << 26) return SYN_OK;
  void *flags;
  SYN_TRY(syn_new_scratch(reach + 2, storage, &flags));
  job->flags = (syn_key_flags){memset(flags, 0, (size_t)reach + 2), low, reach + 1};
  for (ptrdiff_t i = 0; i < table.count; i++)
    job->flags.flags[syn_key_at(table.keys, i, table.size) - low] = 1;
  return SYN_OK;
}

syn_status syn_find_values(const syn_search *search) {
  search_job job = job_of(search);
  job.is_right = job.finds = true;
  syn_storage *keys, *flags = NULL;
  SYN_TRY(open_table(&job, NULL, &keys));
  // NaNs have the highest key, and equal nothing.
  const uint64_t nan = job.format.size == 4 ? UINT32_MAX : UINT64_MAX;
  while (job.format.infinity && job.table.count &&
         syn_key_at(job.table.keys, job.table.count - 1, job.format.size) == nan)
    job.table.count--;
  const syn_status status = job.table.count ? open_flags(&job, &flags) : SYN_OK;
  if (!job.table.count)
    memset(search->answers, 0, (size_t)syn_size(search->values));
  else if (status == SYN_OK)
    search_all(&job);
  syn_storage_release(keys);
  syn_storage_release(flags);
  return status;
}
