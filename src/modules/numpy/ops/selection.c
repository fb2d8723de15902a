// Advanced indexing. The selection is a list of places, each the start of a run of adjacent
// elements.
#include <synor/search.h>

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/index.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/numpy/kernels/runs.h"
#include "ops/arguments.h"
#include "ops/indices.h"
#include "ops/result.h"
#include "parallel/parallel.h"
#include <synor/elementwise.h>

// Runs for each call of the kernel: V8 only optimises between calls.
enum { PIECE = 4096 };

typedef struct selection {
  const char *name;
  const syn_tensor *a, *const *indices;
  const int32_t *axes;
  int32_t count, position;
  syn_tensor others; // the axes of `a` that are not indexed
  syn_shape common, shape;
  syn_tensor places;
  ptrdiff_t run; // in elements
} selection;

static syn_status find_shapes(selection *s) {
  unsigned indexed = 0;
  if (s->count) SYN_TRY(syn_axis_mask(s->axes, s->count, s->a->rank, &indexed));
  for (int i = 0; i < s->count; i++) {
    const syn_tensor *indices = s->indices[i];
    SYN_EXPECT(TENSOR(indices));
    SYN_TRY(syn_broadcast_into(&s->common, indices->shape, indices->rank));
  }
  for (int i = 0; i < s->a->rank; i++)
    if (!(indexed >> i & 1)) syn_append_axis(&s->others, s->a->shape[i], s->a->strides[i]);
  if (!s->count || s->position < 0 || s->position > s->others.rank)
    return SYN_FAIL(ARGUMENT, "needs indices, and a position from 0 to %d", s->others.rank);
  SYN_TRY(syn_check_rank(s->others.rank + s->common.rank));
  syn_tensor all = s->others;
  for (int i = s->common.rank; i--;) syn_insert_axis(&all, s->position, s->common.sizes[i], 0);
  s->shape = syn_shape_of(&all);
  return syn_checked_size(all.shape, all.rank, &(int32_t){0});
}

// Adds what index tensor `i` contributes to each of `points`, unless those are NULL.
static syn_status add_steps(const selection *s, int i, syn_tensor *points) {
  syn_tensor steps;
  int32_t axis = s->axes[i];
  SYN_TRY(syn_open_indices(s->a, s->indices[i], &axis, &steps));
  syn_status status = SYN_OK;
  if (points && s->a->strides[axis] != 1)
    status = syn_binary(SYN_MUL, &steps, SYN_INTEGER(s->a->strides[axis]), &steps);
  if (points && status == SYN_OK) status = syn_binary(SYN_ADD, points, &steps, points);
  syn_release(&steps);
  syn_begin(s->name);
  return status;
}

// Makes `places` from `points`, by adding the steps along the other axes.
static syn_status spread_points(selection *s, syn_tensor *points) {
  syn_tensor walk = s->others;
  syn_insert_axis(&walk, s->position, syn_size(points), 1);
  SYN_TRY(syn_new_tensor(walk.shape, walk.rank, SYN_INT32, &s->places));
  points->rank = 0;
  syn_append_axis(points, walk.shape[s->position], 1);
  while (points->rank < walk.rank - s->position) syn_append_axis(points, 1, 0);
  syn_copy_into(&s->places, points);
  return syn_indices_to_places(&s->places, &walk, s->position);
}

// Checks every index. An empty selection gets no places.
static syn_status find_places(selection *s, bool joins_runs) {
  SYN_TRY(find_shapes(s));
  int32_t size;
  SYN_TRY(syn_checked_size(s->shape.sizes, s->shape.rank, &size));
  syn_tensor points = {0}, *others = &s->others;
  s->run = 1;
  while (joins_runs && others->rank > s->position && others->strides[others->rank - 1] == s->run)
    s->run *= others->shape[--others->rank];
  if (size) {
    SYN_TRY(syn_new_tensor(s->common.sizes, s->common.rank, SYN_INT32, &points));
    memset(points.base, 0, 4 * (size_t)syn_size(&points));
  }
  syn_status status = SYN_OK;
  for (int i = 0; i < s->count && status == SYN_OK; i++)
    status = add_steps(s, i, size ? &points : NULL);
  if (size && status == SYN_OK) status = spread_points(s, &points);
  syn_release(&points);
  return status;
}

typedef struct move_job {
  syn_runs runs;
  bool puts;
} move_job;

static void move_range(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const move_job *job = context;
  (void)worker;
  for (syn_runs runs = job->runs; begin < end; begin += runs.count) {
    runs.places = job->runs.places + begin;
    runs.packed = job->runs.packed + begin * runs.bytes;
    runs.count = syn_min(PIECE, end - begin);
    syn_move_runs(&runs, job->puts);
  }
}

// Writes stay on one thread, since two may go to one place.
static void move_all(const selection *s, const syn_tensor *packed, bool puts) {
  if (!s->places.base) return;
  const ptrdiff_t width = syn_width(s->a->dtype), count = syn_size(&s->places);
  const move_job job = {
      {syn_data(s->a), syn_data(packed), s->places.base, count, width, s->run * width}, puts};
  const syn_work work = SYN_WORK_OF_BYTES(count * (2 * (int64_t)job.runs.bytes + 24));
  if (puts)
    move_range(&job, 0, count, 0);
  else
    syn_parallel_for(count, work, move_range, &job);
}

syn_status syn_index_get(const syn_tensor *a, const syn_tensor *const *indices, const int32_t *axes,
                         int32_t count, int32_t position, syn_tensor *out) {
  selection s = {"index_get", a, indices, axes, count, position};
  SYN_BEGIN(s.name, TENSOR(a), ARRAY(indices, count), ARRAY(axes, count), OUT(out));
  syn_tensor picked;
  syn_status status = find_places(&s, true);
  if (status == SYN_OK) status = syn_new_tensor(s.shape.sizes, s.shape.rank, a->dtype, &picked);
  if (status == SYN_OK) move_all(&s, &picked, false);
  syn_release(&s.places);
  return status == SYN_OK ? syn_deliver_built(&picked, out) : status;
}

static syn_status put(const selection *s, const syn_tensor *source) {
  syn_tensor selected = {0}, values = *source, packed;
  SYN_TRY(syn_new_layout(s->shape.sizes, s->shape.rank, s->a->dtype, &selected));
  SYN_TRY(syn_check_broadcasts_to(source, &selected));
  SYN_TRY(syn_check_cast(source->dtype, selected.dtype));
  if (!s->places.base) return SYN_OK;
  syn_broadcast_view(&values, &s->shape);
  SYN_TRY(syn_may_overlap(source, s->a) ? syn_copy_as(&values, selected.dtype, &packed)
                                        : syn_dense_as(&values, selected.dtype, &packed));
  move_all(s, &packed, true);
  syn_release(&packed);
  return SYN_OK;
}

syn_status syn_index_put(const syn_tensor *target, const syn_tensor *const *indices,
                         const int32_t *axes, int32_t count, int32_t position,
                         const syn_tensor *source) {
  selection s = {"index_put", target, indices, axes, count, position};
  SYN_BEGIN(s.name, TARGET(target), ARRAY(indices, count), ARRAY(axes, count), TENSOR(source));
  const syn_shape shape = syn_shape_of(target);
  SYN_TRY(syn_check_out(target, &shape, target->dtype));
  syn_status status = find_places(&s, true);
  if (status == SYN_OK) status = put(&s, source);
  syn_release(&s.places);
  return status;
}

syn_status syn_index_places(const syn_tensor *a, const syn_tensor *const *indices,
                            const int32_t *axes, int32_t count, int32_t position, syn_tensor *out) {
  selection s = {"index_places", a, indices, axes, count, position};
  SYN_BEGIN(s.name, LAYOUT(a), ARRAY(indices, count), ARRAY(axes, count), OUT(out));
  syn_status status = find_places(&s, false);
  if (status == SYN_OK && !s.places.base)
    status = syn_new_tensor(s.shape.sizes, s.shape.rank, SYN_INT32, &s.places);
  if (status == SYN_OK) return syn_deliver(&s.places, &s.shape, SYN_INT32, out);
  syn_release(&s.places);
  return status;
}
