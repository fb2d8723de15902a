#include <synor/index.h>

#include "compute/copy.h"
#include "compute/index.h"
#include "compute/span.h"
#include "compute/temporary.h"
#include "kernels/arithmetic.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/number.h"
#include "ops/result.h"
#include "parallel/parallel.h"

// The tensors that one call makes on its way.
typedef struct scattering {
  syn_tensor places, values, result;
} scattering;

// Narrow dtypes add up in 32 bits, and round or wrap once at the end. Floats add up in fp64 where
// so many of the `count` values along `axis` may meet in one place that the sum would drift.
static syn_dtype sum_dtype(const syn_tensor *a, int32_t axis, int32_t count, int32_t values) {
  enum { MANY = 1024, MOST_DOUBLES = SYN_MAX_SIZE / 32 };
  if (!syn_is_inexact(a->dtype)) return syn_width(a->dtype) >= 4 ? a->dtype : SYN_INT32;
  // Widening all of a large tensor for a few values would take longer than the op.
  const bool is_worth_it = count > MANY && count > a->shape[axis] / 4 && values <= MOST_DOUBLES;
  if (!is_worth_it) return syn_lane_dtype(a->dtype);
  return syn_is_complex(a->dtype) ? SYN_COMPLEX128 : SYN_FP64;
}

// Makes the values, `source` as the dtype of `a` and broadcast to `shape`, and the result, a copy
// of `a`. Both are contiguous and of dtype `work`.
static syn_status open_copies(scattering *s, const syn_tensor *a, const syn_tensor *source,
                              const syn_shape *shape, syn_dtype work) {
  SYN_TRY(syn_check_cast(source->dtype, a->dtype));
  syn_element element;
  syn_tensor typed = syn_borrow(source);
  if (source->is_number) {
    if (a->dtype != SYN_BOOL) SYN_TRY(syn_check_number(source, a->dtype));
    typed = syn_number_as(source, a->dtype, &element);
  } else if (source->dtype != a->dtype) {
    SYN_TRY(syn_copy_as(source, a->dtype, &typed));
  }
  syn_tensor spread = typed;
  syn_broadcast_view(&spread, shape);
  syn_status status = source->is_number || typed.storage ? syn_copy_as(&spread, work, &s->values)
                                                         : syn_dense_as(&spread, work, &s->values);
  syn_release(&typed);
  return status == SYN_OK ? syn_copy_as(a, work, &s->result) : status;
}

static syn_status finish(scattering *s, syn_status status, const syn_tensor *a, syn_tensor *out) {
  syn_release(&s->places);
  syn_release(&s->values);
  const syn_shape shape = syn_shape_of(a);
  if (status == SYN_OK) return syn_deliver(&s->result, &shape, a->dtype, out);
  syn_release(&s->result);
  return status;
}

static syn_status scatter_values(scattering *s, const syn_tensor *a, const syn_tensor *indices,
                                 const syn_tensor *source, int32_t axis, bool adds) {
  syn_tensor layout, part = *source;
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  SYN_TRY(syn_new_layout(a->shape, a->rank, a->dtype, &layout));
  SYN_TRY(syn_open_places(&layout, indices, axis, &s->places));
  for (int i = 0; source->rank && i < indices->rank; i++) {
    if (source->rank != indices->rank || source->shape[i] < indices->shape[i])
      return SYN_FAIL(SHAPE,
                      "source of shape %T must be 0-d or at least as large as the indices, %T",
                      source, indices);
    part.shape[i] = indices->shape[i];
  }
  const syn_shape shape = syn_shape_of(indices);
  const syn_dtype work = adds ? sum_dtype(a, axis, shape.sizes[axis], syn_size(indices)) : a->dtype;
  SYN_TRY(open_copies(s, a, &part, &shape, work));
  // Places meet only if their indices agree on the axes before `axis`.
  ptrdiff_t group = 1;
  for (int i = axis; i < shape.rank; i++) group *= shape.sizes[i];
  syn_run_in_groups(adds ? syn_add_items[work] : syn_put_items,
                    (syn_index_run){s->result.base, syn_data(&s->values), s->places.base,
                                    syn_size(indices), syn_width(work)},
                    syn_size(indices) ? group : 1);
  return SYN_OK;
}

static syn_status scatter(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                          int32_t axis, bool adds, syn_tensor *out) {
  scattering s = {0};
  SYN_BEGIN(adds ? "scatter_add" : "scatter", TENSOR(a), TENSOR(indices), OPERAND(source),
            OUT(out));
  return finish(&s, scatter_values(&s, a, indices, source, axis, adds), a, out);
}

syn_status syn_scatter(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                       int32_t axis, syn_tensor *out) {
  return scatter(a, indices, source, axis, false, out);
}

syn_status syn_scatter_add(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                           int32_t axis, syn_tensor *out) {
  return scatter(a, indices, source, axis, true, out);
}

typedef struct slices_job {
  const scattering *s;
  int32_t axis;
  ptrdiff_t owners;
} slices_job;

// Long slices go through the vector kernel, one each. A task owns a range of the result's slices,
// and adds to them in the order of the indices.
static void add_slices(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const slices_job *job = context;
  const scattering *s = job->s;
  // Complex numbers add part by part.
  const syn_dtype work = syn_real_dtype(s->result.dtype);
  const uint8_t size = (uint8_t)syn_width(work);
  const ptrdiff_t width = syn_width(s->result.dtype);
  const ptrdiff_t count = syn_size(&s->places), bytes = s->result.strides[job->axis] * width,
                  inner = bytes / size;
  const int64_t length = s->result.shape[job->axis], first = length * begin / job->owners,
                stop = length * end / job->owners;
  const int32_t *list = s->places.base;
  const char *value = syn_data(&s->values), *last = value + syn_size(&s->values) * width;
  (void)worker;
  for (char *slab = s->result.base; value != last; slab += length * bytes) {
    for (ptrdiff_t i = 0; i < count; i++, value += bytes) {
      if (list[i] < first || list[i] >= stop) continue;
      char *slice = slab + list[i] * bytes;
      const syn_map_run run = {0, slice, {slice, value}, {SYN_BLOCK * size, SYN_BLOCK * size}};
      syn_run_span(syn_add_kernels[work], (syn_span_sizes){size, {size, size}}, &run, inner);
    }
  }
}

static syn_status index_add(scattering *s, const syn_tensor *a, const syn_tensor *indices,
                            const syn_tensor *source, int32_t axis) {
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  if (indices->rank > 1) return SYN_FAIL(SHAPE, "indices must be 1-d, not of shape %T", indices);
  syn_tensor slices = *a, spread = *indices, part = *source;
  slices.shape[axis] = syn_size(indices);
  SYN_TRY(syn_check_broadcasts_to(source, &slices));
  const syn_shape shape = syn_shape_of(&slices);
  SYN_TRY(syn_checked_size(shape.sizes, shape.rank, &(int32_t){0}));
  ptrdiff_t inner = 1;
  for (int i = axis + 1; i < a->rank; i++) inner *= a->shape[i];
  if (inner < SYN_BLOCK && syn_size(&slices)) {
    while (spread.rank < a->rank - axis) syn_append_axis(&spread, 1, 0);
    syn_broadcast_view(&spread, &shape);
    if (part.rank) syn_broadcast_view(&part, &shape);
    return scatter_values(s, a, &spread, &part, axis, true);
  }
  SYN_TRY(syn_open_indices(a, indices, &axis, &s->places));
  SYN_TRY(
      open_copies(s, a, source, &shape, sum_dtype(a, axis, shape.sizes[axis], syn_size(&slices))));
  const syn_work work = SYN_WORK_OF_BYTES(12 * (int64_t)syn_size(&slices));
  const slices_job job = {s, axis, syn_workers_for(work)};
  syn_parallel_for(job.owners, work, add_slices, &job);
  return SYN_OK;
}

syn_status syn_index_add(const syn_tensor *a, const syn_tensor *indices, const syn_tensor *source,
                         int32_t axis, syn_tensor *out) {
  scattering s = {0};
  SYN_BEGIN("index_add", TENSOR(a), TENSOR(indices), OPERAND(source), OUT(out));
  return finish(&s, index_add(&s, a, indices, source, axis), a, out);
}
