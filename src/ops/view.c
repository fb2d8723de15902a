#include <synor/view.h>

#include "base/dtype.h"
#include "compute/temporary.h"
#include "layout/parts.h"
#include "layout/strides.h"
#include "ops/arguments.h"

// Python's rule: count from the end if negative, then clamp.
static int32_t resolve_bound(int32_t bound, int32_t size, int32_t step, bool is_start) {
  const int32_t low = step > 0 ? 0 : -1, high = low + size;
  if (bound == SYN_SLICE_OPEN) return is_start == (step > 0) ? low : high;
  return (int32_t)syn_min(syn_max(bound < 0 ? bound + size : bound, low), high);
}

static syn_status take_range(syn_tensor *view, const syn_slice_spec *spec, int32_t size,
                             int32_t stride) {
  if (spec->step == 0) return SYN_FAIL(ARGUMENT, "the step cannot be 0");
  const int32_t start = resolve_bound(spec->start, size, spec->step, true);
  const int32_t stop = resolve_bound(spec->stop, size, spec->step, false);
  const int64_t count =
      ((int64_t)stop - start + spec->step + (spec->step > 0 ? -1 : 1)) / spec->step;
  if (count > 0) view->offset += start * stride;
  syn_append_axis(view, count > 0 ? (int32_t)count : 0, count > 1 ? stride * spec->step : stride);
  return SYN_OK;
}

static syn_status take_index(syn_tensor *view, int32_t index, const syn_tensor *a, int32_t axis) {
  const int32_t size = a->shape[axis];
  if (index < -size || index >= size)
    return SYN_FAIL(INDEX, "index %d is out of range for axis %d with size %d", index, axis, size);
  view->offset += (index < 0 ? index + size : index) * a->strides[axis];
  return SYN_OK;
}

syn_status syn_slice(const syn_tensor *a, const syn_slice_spec *specs, int32_t count,
                     syn_tensor *view) {
  SYN_BEGIN("slice", LAYOUT(a), ARRAY(specs, count), RESULT(view));
  int32_t kinds[SYN_SLICE_NEW_AXIS + 1] = {0};
  for (int i = 0; i < count; i++) {
    if ((unsigned)specs[i].kind >= SYN_COUNT(kinds))
      return SYN_FAIL(ARGUMENT, "%d is not a kind of slice", (int)specs[i].kind);
    kinds[specs[i].kind]++;
  }
  const int32_t named = kinds[SYN_SLICE_INDEX] + kinds[SYN_SLICE_RANGE];
  if (named > a->rank)
    return SYN_FAIL(INDEX, "%d axes are sliced but shape %T has only %d", named, a, a->rank);
  if (kinds[SYN_SLICE_ELLIPSIS] > 1) return SYN_FAIL(ARGUMENT, "only one '...' is allowed");
  SYN_TRY(syn_check_rank(a->rank - kinds[SYN_SLICE_INDEX] + kinds[SYN_SLICE_NEW_AXIS]));

  syn_tensor sliced = *a;
  sliced.rank = 0;
  int32_t axis = 0;
  for (int i = 0; i < count; i++) {
    const syn_slice_spec *spec = &specs[i];
    if (spec->kind == SYN_SLICE_NEW_AXIS) {
      syn_append_axis(&sliced, 1, 0);
    } else if (spec->kind == SYN_SLICE_ELLIPSIS) {
      for (int left = a->rank - named; left; left--, axis++)
        syn_append_axis(&sliced, a->shape[axis], a->strides[axis]);
    } else {
      SYN_TRY(spec->kind == SYN_SLICE_INDEX
                  ? take_index(&sliced, spec->start, a, axis)
                  : take_range(&sliced, spec, a->shape[axis], a->strides[axis]));
      axis++;
    }
  }
  for (; axis < a->rank; axis++) syn_append_axis(&sliced, a->shape[axis], a->strides[axis]);
  if (!syn_size(&sliced)) sliced.offset = a->offset;
  *view = syn_retain(&sliced);
  return SYN_OK;
}

syn_status syn_permute(const syn_tensor *a, const int32_t *axes, int32_t count, syn_tensor *view) {
  SYN_BEGIN("permute", LAYOUT(a), AXES(axes, count), RESULT(view));
  if (axes && count != a->rank)
    return SYN_FAIL(ARGUMENT, "axes %S must name each of the %d axes of shape %T once", axes, count,
                    a->rank, a);
  unsigned mask;
  SYN_TRY(syn_axis_mask(axes, count, a->rank, &mask));
  *view = syn_retain(a);
  for (int i = 0; i < a->rank; i++) {
    const int32_t axis = axes ? (axes[i] + a->rank) % a->rank : a->rank - 1 - i;
    view->shape[i] = a->shape[axis];
    view->strides[i] = a->strides[axis];
  }
  return SYN_OK;
}

syn_status syn_transpose(const syn_tensor *a, int32_t first, int32_t second, syn_tensor *view) {
  SYN_BEGIN("transpose", LAYOUT(a), RESULT(view));
  SYN_TRY(syn_resolve_axis(&first, a->rank));
  SYN_TRY(syn_resolve_axis(&second, a->rank));
  *view = syn_retain(a);
  syn_swap_axes(view, first, second);
  return SYN_OK;
}

syn_status syn_reshape_view(const syn_tensor *a, const int32_t *shape, int32_t rank,
                            syn_tensor *view, bool *needs_copy) {
  SYN_BEGIN("reshape", LAYOUT(a), ARRAY(shape, rank), POINTER(needs_copy), RESULT(view));
  syn_shape resolved;
  SYN_TRY(syn_resolve_shape(syn_size(a), shape, rank, &resolved));
  syn_tensor reshaped = *a;
  *needs_copy = !syn_reshaped_strides(a, &resolved, reshaped.strides);
  if (*needs_copy) return SYN_OK;
  reshaped.rank = rank;
  for (int i = 0; i < rank; i++) reshaped.shape[i] = resolved.sizes[i];
  *view = syn_retain(&reshaped);
  return SYN_OK;
}

syn_status syn_squeeze(const syn_tensor *a, const int32_t *axes, int32_t count, syn_tensor *view) {
  SYN_BEGIN("squeeze", LAYOUT(a), AXES(axes, count), RESULT(view));
  unsigned mask;
  SYN_TRY(syn_axis_mask(axes, count, a->rank, &mask));
  syn_tensor squeezed = *a;
  for (int i = a->rank - 1; i >= 0; i--) {
    if (!(mask >> i & 1)) continue;
    if (a->shape[i] == 1)
      syn_remove_axis(&squeezed, i);
    else if (axes)
      return SYN_FAIL(SHAPE, "axis %d of shape %T has size %d, not 1", i, a, a->shape[i]);
  }
  *view = syn_retain(&squeezed);
  return SYN_OK;
}

syn_status syn_unsqueeze(const syn_tensor *a, int32_t axis, syn_tensor *view) {
  SYN_BEGIN("unsqueeze", LAYOUT(a), RESULT(view));
  SYN_TRY(syn_check_rank(a->rank + 1));
  SYN_TRY(syn_resolve_axis(&axis, a->rank + 1));
  *view = syn_retain(a);
  syn_insert_axis(view, axis, 1, 0);
  return SYN_OK;
}

syn_status syn_flip(const syn_tensor *a, const int32_t *axes, int32_t count, syn_tensor *view) {
  SYN_BEGIN("flip", LAYOUT(a), AXES(axes, count), RESULT(view));
  unsigned mask;
  SYN_TRY(syn_axis_mask(axes, count, a->rank, &mask));
  *view = syn_retain(a);
  for (int i = 0; i < a->rank && syn_size(a); i++) {
    if (!(mask >> i & 1)) continue;
    view->offset += (a->shape[i] - 1) * a->strides[i];
    view->strides[i] = -a->strides[i];
  }
  return SYN_OK;
}

// A view may hold more elements than its storage does, but no more than the limit.
static syn_status share_within_limits(const syn_tensor *layout, syn_tensor *view) {
  int32_t size;
  SYN_TRY(syn_checked_size(layout->shape, layout->rank, &size));
  *view = syn_retain(layout);
  return SYN_OK;
}

syn_status syn_expand(const syn_tensor *a, const int32_t *shape, int32_t rank, syn_tensor *view) {
  SYN_BEGIN("expand", LAYOUT(a), ARRAY(shape, rank), RESULT(view));
  SYN_TRY(syn_check_rank(rank));
  syn_tensor expanded = *a;
  while (expanded.rank < rank) syn_insert_axis(&expanded, 0, 1, 0);
  bool fits = rank >= a->rank;
  for (int i = 0; fits && i < rank; i++) {
    if (shape[i] == expanded.shape[i] || (shape[i] == -1 && i >= rank - a->rank)) continue;
    fits = expanded.shape[i] == 1;
    expanded.shape[i] = shape[i];
    expanded.strides[i] = 0;
  }
  if (!fits)
    return SYN_FAIL(SHAPE, "cannot broadcast %T to %S: only axes of size 1 can grow", a, shape,
                    rank);
  return share_within_limits(&expanded, view);
}

syn_status syn_unfold(const syn_tensor *a, int32_t axis, int32_t size, int32_t step,
                      syn_tensor *view) {
  SYN_BEGIN("unfold", LAYOUT(a), RESULT(view));
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  SYN_TRY(syn_check_rank(a->rank + 1));
  if (size < 0 || step < 1)
    return SYN_FAIL(ARGUMENT, "size must be 0 or more and step 1 or more, not %d and %d", size,
                    step);
  if (size > a->shape[axis] || a->shape[axis] - size == SYN_MAX_SIZE)
    return SYN_FAIL(SHAPE, "a window of %d does not fit axis %d of shape %T", size, axis, a);
  syn_tensor windows = *a;
  windows.shape[axis] = (a->shape[axis] - size) / step + 1;
  if (windows.shape[axis] > 1 && size) windows.strides[axis] *= step;
  syn_append_axis(&windows, size, a->strides[axis]);
  return share_within_limits(&windows, view);
}

syn_status syn_split(const syn_tensor *a, const int32_t *sizes, int32_t count, int32_t axis,
                     syn_tensor *views) {
  SYN_BEGIN("split", LAYOUT(a), {"views", views, SYN_ROLE_RESULT, 0});
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  const int32_t length = a->shape[axis];
  if (count < 1) return SYN_FAIL(ARGUMENT, "needs 1 part or more, not %d", count);
  if (!sizes && length % count)
    return SYN_FAIL(SHAPE,
                    "axis %d of shape %T does not divide into %d equal parts; give their sizes",
                    axis, a, count);
  int64_t total = 0;
  for (int i = 0; sizes && i < count; i++) total += sizes[i] < 0 ? (int64_t)length + 1 : sizes[i];
  if (sizes && total != length)
    return SYN_FAIL(SHAPE, "sizes %S must be 0 or more and add up to %d, the size of axis %d",
                    sizes, count, length, axis);
  for (int32_t i = 0, start = 0; views && i < count; start += views[i++].shape[axis]) {
    views[i] = syn_narrowed(a, axis, start, sizes ? sizes[i] : length / count);
    views[i] = syn_retain(&views[i]);
  }
  return SYN_OK;
}

syn_status syn_real_view(const syn_tensor *a, syn_tensor *view) {
  SYN_BEGIN("real", LAYOUT(a), RESULT(view));
  const syn_tensor part = syn_is_complex(a->dtype) ? syn_part_of(a, 0) : *a;
  *view = syn_retain(&part);
  return SYN_OK;
}

syn_status syn_imag_view(const syn_tensor *a, syn_tensor *view) {
  SYN_BEGIN("imag", LAYOUT(a), RESULT(view));
  if (!syn_is_complex(a->dtype))
    return SYN_FAIL(DTYPE, "%t has no imaginary part to view; use zeros", a->dtype);
  const syn_tensor part = syn_part_of(a, 1);
  *view = syn_retain(&part);
  return SYN_OK;
}

syn_status syn_as_strided_within(const syn_tensor *a, int32_t capacity, const int32_t *shape,
                                 const int32_t *strides, int32_t rank, int32_t offset,
                                 syn_tensor *view) {
  SYN_BEGIN("as_strided", LAYOUT(a), ARRAY(shape, rank), ARRAY(strides, rank), RESULT(view));
  int32_t size;
  SYN_TRY(syn_checked_size(shape, rank, &size));
  syn_tensor strided = *a;
  strided.rank = 0;
  // A stride that is never stepped along could overflow later sums, so it is dropped.
  for (int i = 0; i < rank; i++)
    syn_append_axis(&strided, shape[i], size && shape[i] > 1 ? strides[i] : 0);
  const syn_reach reach = syn_reach_of(&strided);
  const int64_t first = reach.first + offset, last = reach.last + offset;
  if (size && (first < 0 || last >= capacity))
    return SYN_FAIL(
        INDEX,
        "shape %S with strides %S and offset %d reaches elements %l to %l of a storage of %d",
        shape, rank, strides, rank, offset, first, last, capacity);
  if (size) strided.offset += offset;
  *view = syn_retain(&strided);
  return SYN_OK;
}
