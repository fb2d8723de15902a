#include "modules/numpy/compute/histogram.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/convert.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "parallel/parallel.h"

enum { CHUNK = 512, WEIGHTS = 2 };

typedef struct filling {
  const syn_histogram_job *job;
  syn_converter converters[3];
  syn_tensor tables; // one for each thread
  ptrdiff_t size;
} filling;

static void load(const filling *f, int column, void *target, ptrdiff_t first, ptrdiff_t count) {
  const syn_tensor *source = &f->job->columns[column];
  syn_convert_span(&f->converters[column], target,
                   (const char *)syn_data(source) + first * syn_width(source->dtype), count);
}

__attribute__((noinline)) static void fill_chunk(const filling *f, ptrdiff_t first, int worker) {
  const syn_histogram_job *job = f->job;
  const ptrdiff_t count = syn_min(CHUNK, f->size - first);
  union {
    double reals[CHUNK];
    uint64_t wholes[CHUNK];
  } values;
  int32_t slots[2][CHUNK], *cells = slots[0];
  for (int axis = 0; axis < job->rank; axis++) {
    load(f, axis, &values, first, count);
    syn_find_slots(&job->bins[axis], slots[axis], values.reals, count);
  }
  if (job->rank == 2)
    for (ptrdiff_t i = 0; i < count; i++) cells[i] = cells[i] * job->bins[1].slots + slots[1][i];
  void *table = f->tables.base;
  if (f->tables.dtype == SYN_INT32) {
    int32_t *counts = (int32_t *)table + (ptrdiff_t)worker * f->tables.strides[0];
    for (ptrdiff_t i = 0; i < count; i++) counts[cells[i]]++;
    return;
  }
  load(f, WEIGHTS, &values, first, count);
  if (f->tables.dtype == SYN_FP64)
    for (ptrdiff_t i = 0; i < count; i++) ((double *)table)[cells[i]] += values.reals[i];
  else
    for (ptrdiff_t i = 0; i < count; i++) ((uint64_t *)table)[cells[i]] += values.wholes[i];
}

static void fill_chunks(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  for (; begin < end; begin++) fill_chunk(context, begin * CHUNK, worker);
}

syn_status syn_fill_slots(const syn_histogram_job *job, syn_tensor *totals) {
  const syn_tensor *weights = &job->columns[WEIGHTS];
  filling f = {job, .size = syn_size(job->columns)};
  syn_dtype dtype = SYN_INT32;
  if (weights->base) dtype = syn_is_float(weights->dtype) ? SYN_FP64 : SYN_INT64;
  for (int i = 0; i < 3; i++)
    if (job->columns[i].base)
      syn_converter_init(&f.converters[i], job->columns[i].dtype, i < WEIGHTS ? SYN_FP64 : dtype);
  int32_t shape[] = {1, job->bins[0].slots, job->rank == 2 ? job->bins[1].slots : 1};
  if ((int64_t)shape[1] * shape[2] * syn_width(dtype) > SYN_MAX_SIZE)
    return SYN_FAIL(SHAPE, "the bins need more than the limit of 2 GiB; use fewer");
  // Weights stay on one thread, as the order of their sums would change the bits.
  const bool is_shared = !weights->base && syn_workers_for(f.size) > 1 &&
                         (int64_t)shape[1] * shape[2] < f.size / syn_worker_count();
  if (is_shared) shape[0] = syn_worker_count();
  SYN_TRY(syn_new_tensor(shape, job->rank + 1, dtype, &f.tables));
  const ptrdiff_t size = syn_size(&f.tables), each = f.tables.strides[0];
  memset(f.tables.base, 0, (size_t)(size * syn_width(dtype)));
  const ptrdiff_t chunks = syn_ceil_div(f.size, CHUNK);
  if (is_shared)
    syn_parallel_for(chunks, f.size, fill_chunks, &f);
  else
    fill_chunks(&f, 0, chunks, 0);
  int32_t *counts = f.tables.base;
  for (ptrdiff_t i = size - 1; i >= each; i--) counts[i - each] += counts[i];
  *totals = f.tables;
  syn_remove_axis(totals, 0);
  return SYN_OK;
}
