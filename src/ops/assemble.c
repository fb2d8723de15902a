#include <synor/assemble.h>

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "kernels/copy.h"
#include "layout/strides.h"
#include "ops/arguments.h"
#include "ops/number.h"
#include "ops/result.h"

// These ops build their result in a temporary, which makes any overlap with `out` harmless.

static syn_status set_size(syn_shape *shape, int32_t axis, int64_t size) {
  if (size > SYN_MAX_SIZE)
    return SYN_FAIL(SHAPE, "axis %d would have size %l, past the limit of %d", axis, size,
                    SYN_MAX_SIZE);
  shape->sizes[axis] = (int32_t)size;
  return SYN_OK;
}

static syn_status join(const syn_tensor *const *tensors, int32_t count, int32_t axis, bool stacks,
                       syn_tensor *out) {
  if (count < 1) return SYN_FAIL(ARGUMENT, "needs at least one tensor");
  for (int i = 0; i < count; i++) SYN_EXPECT(TENSOR(tensors[i]));
  syn_tensor first = *tensors[0], joined;
  if (!stacks && !first.rank)
    return SYN_FAIL(SHAPE, "0-d tensors have no axis to join along; use stack");
  SYN_TRY(syn_check_rank(first.rank + stacks));
  SYN_TRY(syn_resolve_axis(&axis, first.rank + stacks));
  syn_dtype dtype = SYN_BOOL;
  int64_t length = 0;
  // A float among them settles what uint64 and a signed integer cannot.
  for (int i = 0; i < count; i++)
    if (syn_is_inexact(tensors[i]->dtype)) dtype = tensors[i]->dtype;
  for (int i = 0; i < count; i++) {
    const syn_tensor *part = tensors[i];
    syn_shape expected = syn_shape_of(&first);
    if (!stacks && part->rank == first.rank) expected.sizes[axis] = part->shape[axis];
    if (!syn_has_shape(part, expected.sizes, expected.rank))
      return SYN_FAIL(
          SHAPE, "tensor %d has shape %T but the first has %T; they must agree on every %saxis", i,
          part, &first, stacks ? "" : "other ");
    SYN_TRY(syn_promote(dtype, part->dtype, &dtype));
    length += stacks ? 1 : part->shape[axis];
  }
  if (stacks) syn_insert_axis(&first, axis, 1, 0);
  syn_shape shape = syn_shape_of(&first);
  SYN_TRY(set_size(&shape, axis, length));
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, dtype, &joined));
  for (int32_t i = 0, start = 0; i < count; i++) {
    syn_tensor place = syn_narrowed(&joined, axis, start, stacks ? 1 : tensors[i]->shape[axis]);
    start += place.shape[axis];
    if (stacks) syn_remove_axis(&place, axis);
    syn_copy_into(&place, tensors[i]);
  }
  return syn_deliver_built(&joined, out);
}

syn_status syn_concat(const syn_tensor *const *tensors, int32_t count, int32_t axis,
                      syn_tensor *out) {
  SYN_BEGIN("concat", ARRAY(tensors, count), OUT(out));
  return join(tensors, count, axis, false, out);
}

syn_status syn_stack(const syn_tensor *const *tensors, int32_t count, int32_t axis,
                     syn_tensor *out) {
  SYN_BEGIN("stack", ARRAY(tensors, count), OUT(out));
  return join(tensors, count, axis, true, out);
}

// Copies the source into one corner, then doubles the filled part along each axis in turn.
syn_status syn_tile(const syn_tensor *a, const int32_t *reps, int32_t count, syn_tensor *out) {
  SYN_BEGIN("tile", TENSOR(a), ARRAY(reps, count), OUT(out));
  SYN_TRY(syn_check_rank(count));
  syn_tensor source = *a, tiled;
  while (source.rank < count) syn_insert_axis(&source, 0, 1, 0);
  syn_shape shape = syn_shape_of(&source);
  for (int i = 0, axis = shape.rank - count; i < count; i++, axis++) {
    if (reps[i] < 0) return SYN_FAIL(ARGUMENT, "reps %S must be 0 or more", reps, count);
    SYN_TRY(set_size(&shape, axis, (int64_t)reps[i] * source.shape[axis]));
  }
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, a->dtype, &tiled));
  if (!syn_size(&tiled)) return syn_deliver_built(&tiled, out);
  syn_tensor filled = tiled;
  memcpy(filled.shape, source.shape, sizeof filled.shape);
  syn_copy_into(&filled, &source);
  for (int axis = shape.rank - 1; axis >= 0; axis--) {
    while (filled.shape[axis] < shape.sizes[axis]) {
      const int32_t done = filled.shape[axis],
                    more = (int32_t)syn_min(done, shape.sizes[axis] - done);
      const syn_tensor from = syn_narrowed(&filled, axis, 0, more);
      const syn_tensor to = syn_narrowed(&filled, axis, done, more);
      syn_copy_into(&to, &from);
      filled.shape[axis] += more;
    }
  }
  return syn_deliver_built(&tiled, out);
}

syn_status syn_pad(const syn_tensor *a, const int32_t *widths, int32_t pairs,
                   const syn_tensor *value, syn_tensor *out) {
  SYN_BEGIN("pad", TENSOR(a), ARRAY(widths, pairs), NUMBER(value), OUT(out));
  if (pairs != 1 && pairs != a->rank)
    return SYN_FAIL(ARGUMENT, "shape %T needs 1 or %d pairs of widths, not %d", a, a->rank, pairs);
  SYN_TRY(syn_check_number(value, a->dtype));
  const ptrdiff_t step = pairs == 1 ? 0 : 2;
  syn_shape shape = syn_shape_of(a);
  for (int axis = 0; axis < a->rank; axis++) {
    const int32_t *pair = widths + axis * step;
    if (pair[0] < 0 || pair[1] < 0)
      return SYN_FAIL(ARGUMENT, "widths %S must be 0 or more; use slice to crop", pair, 2);
    SYN_TRY(set_size(&shape, axis, (int64_t)pair[0] + a->shape[axis] + pair[1]));
  }
  syn_tensor padded;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, a->dtype, &padded));
  syn_element element;
  const syn_tensor fill = syn_number_as(value, a->dtype, &element);
  syn_tensor inside = padded;
  for (int axis = 0; axis < a->rank; axis++) {
    const int32_t *pair = widths + axis * step;
    const syn_tensor before = syn_narrowed(&inside, axis, 0, pair[0]);
    const syn_tensor after = syn_narrowed(&inside, axis, pair[0] + a->shape[axis], pair[1]);
    syn_copy_into(&before, &fill);
    syn_copy_into(&after, &fill);
    inside = syn_narrowed(&inside, axis, pair[0], a->shape[axis]);
  }
  syn_copy_into(&inside, a);
  return syn_deliver_built(&padded, out);
}

static syn_status triangle(const syn_tensor *a, int32_t k, bool keeps_lower, syn_tensor *out) {
  if (!a->rank) return SYN_FAIL(SHAPE, "a 0-d tensor has no diagonal");
  syn_tensor source = *a, kept;
  if (a->rank == 1) syn_insert_axis(&source, 0, a->shape[0], 0);
  SYN_TRY(syn_copy_as(&source, a->dtype, &kept));
  const ptrdiff_t rows = kept.shape[kept.rank - 2], cols = kept.shape[kept.rank - 1];
  const ptrdiff_t size = syn_width(a->dtype), count = syn_size(&kept);
  syn_element zero = {0};
  // One row of every matrix at a time.
  for (ptrdiff_t row = 0; count && row < rows; row++) {
    const int64_t diagonal = (int64_t)row + k + keeps_lower;
    const ptrdiff_t edge = diagonal < 0 ? 0 : diagonal > cols ? cols : (ptrdiff_t)diagonal;
    const ptrdiff_t first = keeps_lower ? edge : 0, width = keeps_lower ? cols - edge : edge;
    const syn_window cleared = {(char *)kept.base + (row * cols + first) * size, rows * cols * size,
                                size};
    if (width)
      syn_copy_2d(cleared, (syn_window){(char *)&zero, 0, 0}, count / (rows * cols), width, size);
  }
  return syn_deliver_built(&kept, out);
}

syn_status syn_tril(const syn_tensor *a, int32_t k, syn_tensor *out) {
  SYN_BEGIN("tril", TENSOR(a), OUT(out));
  return triangle(a, k, true, out);
}

syn_status syn_triu(const syn_tensor *a, int32_t k, syn_tensor *out) {
  SYN_BEGIN("triu", TENSOR(a), OUT(out));
  return triangle(a, k, false, out);
}
