#include "modules/nn/compute/resample.h"

#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/nn/ops/layer.h"
#include "modules/nn/ops/windows.h"
#include <synor/resample.h>

// Resizes axis 2 or 3. The sums run along rows, so the width is resized on transposed planes.
static syn_status resample_axis(syn_layer *layer, const syn_filter *filter, syn_tensor *x,
                                int32_t axis, int32_t count) {
  if (x->shape[axis] == count) return SYN_OK;
  syn_tensor *dense = syn_keep(layer), *resized = syn_keep(layer);
  syn_swap_axes(x, 2, axis);
  SYN_TRY(syn_dense_as(x, SYN_FP32, dense));
  x->shape[2] = count;
  SYN_TRY(syn_new_tensor(x->shape, 4, SYN_FP32, resized));
  SYN_TRY(syn_resample_rows(filter, dense, resized));
  syn_release(dense);
  *x = *resized;
  syn_swap_axes(x, 2, axis);
  return SYN_OK;
}

static syn_status resample(syn_layer *layer, const syn_filter *filter, const syn_tensor *image,
                           const int32_t *size) {
  SYN_TRY(syn_check_image(image, 2));
  if (size[0] < 1 || size[1] < 1)
    return SYN_FAIL(ARGUMENT, "the size must be 1 or more, not %S", size, 2);
  if ((unsigned)filter->mode > SYN_RESAMPLING_BICUBIC)
    return SYN_FAIL(ARGUMENT, "%d is not a mode", (int)filter->mode);
  if (filter->mode == SYN_RESAMPLING_NEAREST && (filter->antialias || filter->align_corners))
    return SYN_FAIL(ARGUMENT, "antialias and alignCorners need the mode 'bilinear' or 'bicubic'");
  const int32_t sizes[] = {image->shape[0], image->shape[1], size[0], size[1]};
  if (!syn_size(image)) return syn_new_result(layer, sizes, 4);
  SYN_TRY(syn_new_layout(sizes, 4, SYN_FP32, &(syn_tensor){0}));
  // The width is the slower axis, so it gets the fewer rows.
  const int32_t first = size[0] < image->shape[2] ? 2 : 3;
  syn_tensor x = *image;
  SYN_TRY(resample_axis(layer, filter, &x, first, sizes[first]));
  SYN_TRY(resample_axis(layer, filter, &x, 5 - first, sizes[5 - first]));
  if (!layer->count || !syn_is_contiguous(&x)) return syn_copy_as(&x, SYN_FP32, &layer->result);
  // The last step's tensor is already in order, but may have its axes swapped where one is 1 long.
  layer->result = layer->kept[--layer->count];
  memcpy(layer->result.shape, sizes, sizeof sizes);
  syn_row_major_strides(sizes, 4, layer->result.strides);
  return SYN_OK;
}

static syn_status run(syn_filter filter, const syn_tensor *x, int32_t height, int32_t width,
                      syn_tensor *out) {
  const int32_t size[] = {height, width};
  return SYN_RUN_LAYER(x, resample(layer, &filter, x, size), out);
}

syn_status syn_resample(const syn_tensor *x, int32_t height, int32_t width, syn_resampling mode,
                        bool antialias, bool align_corners, syn_tensor *out) {
  if (mode != SYN_RESAMPLING_BICUBIC && !antialias && !align_corners)
    return syn_interpolate(x, height, width, mode, out);
  SYN_BEGIN("resample", TENSOR(x), OUT(out));
  return run((syn_filter){mode, antialias, align_corners}, x, height, width, out);
}

syn_status syn_interpolate_backward(const syn_tensor *gradient, int32_t height, int32_t width,
                                    syn_resampling mode, bool antialias, bool align_corners,
                                    syn_tensor *out) {
  SYN_BEGIN("interpolate_backward", TENSOR(gradient), OUT(out));
  return run((syn_filter){mode, antialias, align_corners, true}, gradient, height, width, out);
}
