#include "compute/sort.h"

#include "base/error.h"
#include "base/memory.h"
#include "compute/convert.h"
#include "compute/radix.h"
#include "compute/temporary.h"
#include "kernels/radix.h"
#include "kernels/sort_keys.h"
#include "parallel/parallel.h"

// From COUNTED_LENGTH on, a line of bytes repays a walk over 256 counts.
enum { COUNTED_LENGTH = 256, MIN_BLOCK = 8, MAX_BLOCK = 512, SHARED_LINE = 60000 };

typedef struct sorter {
  syn_sort_job job;
  syn_key_format format;
  ptrdiff_t width; // of an element
  syn_converter widen;
  char *keys;
  uint64_t *order;
} sorter;

static bool sorts_only_values(const sorter *s) { return !s->job.indices && s->width < 8; }

static syn_key_format format_of(syn_dtype dtype, bool descends) {
  const ptrdiff_t width = syn_width(dtype);
  syn_key_format format = {.size = syn_max(width, 4), .descends = descends};
  if (syn_is_float(dtype) || syn_is_signed(dtype)) format.sign = (uint64_t)1 << (8 * width - 1);
  if (syn_is_float(dtype)) format.infinity = format.sign - ((uint64_t)1 << (syn_digits(dtype) - 1));
  return format;
}

static syn_dtype bits_of(ptrdiff_t width) {
  return width == 1 ? SYN_UINT8 : width == 2 ? SYN_UINT16 : SYN_UINT32;
}

static bool load_keys(const sorter *s, char *keys, const char *elements, ptrdiff_t count) {
  bool is_lossy = false;
  for (ptrdiff_t i = 0; i < count; i += SYN_SORT_CHUNK) {
    const ptrdiff_t part = syn_min(SYN_SORT_CHUNK, count - i);
    const char *from = elements + i * s->width;
    char *to = keys + i * s->format.size;
    if (s->width < 4) syn_convert_span(&s->widen, to, from, part);
    is_lossy |= syn_encode_keys(&s->format, to, s->width < 4 ? to : from, part);
  }
  return is_lossy;
}

static void count_lines(const syn_sort_job *job) {
  const unsigned lowest = syn_is_signed(job->dtype) ? 0x80 : 0;
  char *to = job->values;
  const char *const last = to + job->lines * job->length - SYN_VECTOR;
  for (ptrdiff_t line = 0; line < job->lines; line++) {
    const uint8_t *bytes = (const uint8_t *)job->source + line * job->length;
    uint32_t counts[256] = {0};
    for (ptrdiff_t done = 0, part; done < job->length; done += part) {
      part = syn_min(SYN_SORT_CHUNK, job->length - done);
      syn_count_bytes(counts, bytes + done, part);
    }
    for (unsigned rank = 0; rank < 256; rank++) {
      const uint8_t byte = (uint8_t)(rank ^ lowest);
      // What a short run spills is overwritten by the next.
      if (counts[byte] <= SYN_VECTOR && to <= last)
        wasm_v128_store(to, wasm_u8x16_splat(byte));
      else
        memset(to, byte, counts[byte]);
      to += counts[byte];
    }
  }
}

// Puts a line's zeros and NaNs back among its sorted values, with their own bits and in order.
static void restore_bits(const sorter *s, uint32_t *sorted, const char *line) {
  const uint32_t sign = (uint32_t)s->format.sign, infinity = (uint32_t)s->format.infinity;
  ptrdiff_t zeros_end = s->job.length, nans_end = zeros_end;
  while (zeros_end && sorted[zeros_end - 1] & (sign - 1)) zeros_end--;
  for (ptrdiff_t i = s->job.length; i--;) {
    const uint32_t bits = s->width == 2 ? ((const uint16_t *)line)[i] : ((const uint32_t *)line)[i];
    if (!(bits & (sign - 1))) sorted[--zeros_end] = bits;
    if ((bits & (sign - 1)) > infinity) sorted[--nans_end] = bits;
  }
}

// Up to 32 bits, the keys alone are sorted and turned back into values.
static void sort_values(const sorter *s, ptrdiff_t first, ptrdiff_t lines) {
  const ptrdiff_t length = s->job.length, count = lines * length, at = first * length * s->width;
  uint32_t *keys = (uint32_t *)s->keys;
  const bool is_lossy = load_keys(s, s->keys, s->job.source + at, count);
  for (ptrdiff_t i = 0; i < count; i += length) syn_radix_sort(keys + i, s->order, length, 4);
  for (ptrdiff_t i = 0; i < count; i += SYN_SORT_CHUNK)
    syn_decode_keys(&s->format, keys + i, syn_min(SYN_SORT_CHUNK, count - i));
  for (ptrdiff_t i = 0; is_lossy && i < count; i += length)
    restore_bits(s, keys + i, s->job.source + at + i * s->width);
  syn_convert_elements(s->job.values + at, bits_of(s->width), keys, SYN_UINT32, count);
}

// Writes the results of a line from `order`, whose indices point into `places` if that is given.
static void emit(const sorter *s, ptrdiff_t line, const int32_t *places) {
  const ptrdiff_t kept = s->job.kept, width = s->width;
  const char *source = s->job.source + line * s->job.length * width;
  int32_t *indices = s->job.indices;
  char *values = s->job.values;
  for (ptrdiff_t i = 0, at = line * kept; i < kept; i++, at++) {
    const int32_t rank = (int32_t)(s->order[i] & INT32_MAX), index = places ? places[rank] : rank;
    if (indices) indices[at] = index;
    if (!values) continue;
    if (width == 8) memcpy(values + at * 8, source + index * 8, 8);
    if (width == 4) memcpy(values + at * 4, source + index * 4, 4);
    if (width == 2) memcpy(values + at * 2, source + index * 2, 2);
    if (width == 1) values[at] = source[index];
  }
}

static void sort_indices(const sorter *s, ptrdiff_t first, ptrdiff_t lines) {
  const ptrdiff_t length = s->job.length, size = s->format.size;
  load_keys(s, s->keys, s->job.source + first * length * s->width, lines * length);
  for (ptrdiff_t i = 0; i < lines; i++) {
    syn_order_keys(s->order, s->keys + i * length * size, length, size);
    emit(s, first + i, NULL);
  }
}

// The k-th least of the blocks' least keys bounds the results. Fewer than k blocks hold a key below
// it, and k ties are enough, so few elements are left to sort, in whatever order the line is.
static void select_line(const sorter *s, ptrdiff_t line, ptrdiff_t block, char *least,
                        int32_t *places) {
  const ptrdiff_t length = s->job.length, size = s->format.size, blocks = length / block;
  const char *source = s->job.source + line * length * s->width;
  _Alignas(SYN_VECTOR) char keys[MAX_BLOCK * 8 + SYN_VECTOR];
  for (ptrdiff_t b = 0, part; b < blocks; b += part) {
    part = syn_min(MAX_BLOCK / block, blocks - b);
    load_keys(s, keys, source + b * block * s->width, part * block);
    syn_least_keys(least + b * size, keys, part, block, size);
  }
  syn_order_keys(s->order, least, blocks, size);
  const uint64_t bound = syn_key_at(least, s->order[s->job.kept - 1] & INT32_MAX, size);
  ptrdiff_t found = 0, ties = s->job.kept;
  for (ptrdiff_t b = 0; b <= blocks; b++) {
    const uint64_t best = b < blocks ? syn_key_at(least, b, size) : 0;
    if (best > bound || (best == bound && !ties)) continue;
    const ptrdiff_t first = b * block, count = syn_min(block, length - first);
    load_keys(s, keys, source + first * s->width, count);
    for (ptrdiff_t i = 0; i < count; i++) {
      const uint64_t key = syn_key_at(keys, i, size);
      if (key > bound || (key == bound && !ties)) continue;
      ties -= key == bound;
      memcpy(s->keys + found * size, &key, sizeof key);
      places[found++] = (int32_t)(first + i);
    }
  }
  syn_order_keys(s->order, s->keys, found, size);
  emit(s, line, places);
}

// Balances the blocks to sort against the elements to filter; 0 when a full sort is as quick.
static ptrdiff_t block_length(const syn_sort_job *job) {
  const ptrdiff_t share = job->length / job->kept;
  if (share < MIN_BLOCK || job->length <= 2 * MIN_BLOCK) return 0;
  ptrdiff_t block = MIN_BLOCK;
  while (block < MAX_BLOCK && block * block <= share) block *= 2;
  return block;
}

// Each thread has its own share of each of three blocks of scratch space.
typedef struct sorting {
  sorter sorter;
  ptrdiff_t block, batch; // the second, in lines
  char *scratch[3];
  uint64_t bytes[3];
} sorting;

static void sort_batches(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const sorting *all = context;
  sorter s = all->sorter;
  s.keys = all->scratch[0] + (size_t)worker * all->bytes[0];
  s.order = (uint64_t *)(all->scratch[1] + (size_t)worker * all->bytes[1]);
  for (ptrdiff_t task = begin; task < end; task++) {
    const ptrdiff_t line = task * all->batch, lines = syn_min(all->batch, s.job.lines - line);
    if (all->block) {
      char *least = all->scratch[2] + (size_t)worker * all->bytes[2];
      select_line(&s, line, all->block, least, (int32_t *)(least + all->bytes[0]));
    } else if (sorts_only_values(&s)) {
      sort_values(&s, line, lines);
    } else {
      sort_indices(&s, line, lines);
    }
  }
}

syn_status syn_sort_lines(const syn_sort_job *job) {
  sorter s = {*job, format_of(job->dtype, job->descends), .width = syn_width(job->dtype)};
  if (sorts_only_values(&s) && s.width == 1 && job->length >= COUNTED_LENGTH) {
    count_lines(job);
    return SYN_OK;
  }
  syn_converter_init(&s.widen, bits_of(s.width), SYN_UINT32);
  const ptrdiff_t block = block_length(job);
  const ptrdiff_t batch = block ? 1 : syn_min(syn_ceil_div(1024, job->length), job->lines);
  const ptrdiff_t most =
      block ? syn_max(job->length / block, job->kept * block) : batch * job->length;
  // The slack covers ties, and vectors that run past the end.
  const uint64_t room = ((uint64_t)most + (uint64_t)(block ? job->kept : 0) + 7) / 4 * 4;
  const uint64_t key_bytes = room * (uint64_t)s.format.size;
  sorting all = {
      s, block, batch,
      .bytes = {key_bytes, room * (sorts_only_values(&s) ? 4 : 16), key_bytes + room * 4}};
  // Long lines are taken one by one, and the threads share each pass over them instead.
  const ptrdiff_t tasks = syn_ceil_div(job->lines, batch);
  const syn_work work =
      tasks > 1 && most <= SHARED_LINE ? (syn_work)job->lines * job->length * (block ? 1 : 8) : 0;
  const int threads = syn_workers_for(work);
  syn_storage *storage[3] = {0};
  syn_status status = SYN_OK;
  // Three allocations, since each is bounded as a tensor's storage is.
  for (int i = 0; i < (block ? 3 : 2) && status == SYN_OK; i++)
    status =
        syn_new_scratch(all.bytes[i] * (uint64_t)threads, &storage[i], (void **)&all.scratch[i]);
  if (status == SYN_OK) syn_parallel_for(tasks, threads > 1 ? work : 0, sort_batches, &all);
  for (int i = 0; i < 3; i++) syn_storage_release(storage[i]);
  return status;
}
