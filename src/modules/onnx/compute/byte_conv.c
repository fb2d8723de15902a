#include "modules/onnx/compute/byte_conv.h"

#include "base/memory.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"

// The padded input, as [batch, ..., channels], with no bytes yet.
static syn_status lay_out_image(const syn_tensor *x, const syn_sliding *slidings,
                                syn_tensor *image) {
  syn_shape shape = syn_shape_of(x);
  for (int i = 0; i < x->rank - 2; i++)
    shape.sizes[1 + i] = x->shape[2 + i] + slidings[i].before + slidings[i].after;
  shape.sizes[x->rank - 1] = x->shape[1];
  return syn_new_layout(shape.sizes, shape.rank, x->dtype, image);
}

static void fill_image(const syn_tensor *image, const syn_tensor *x, const syn_sliding *slidings,
                       const syn_byte_product *product) {
  const bool is_signed = x->dtype == SYN_INT8;
  memset(image->base, is_signed ? product->zero ^ 0x80 : product->zero, (size_t)product->a_bytes);
  syn_tensor inside = *image, source = *x;
  for (int i = 0; i < x->rank - 2; i++) {
    inside = syn_narrowed(&inside, 1 + i, slidings[i].before, x->shape[2 + i]);
    syn_swap_axes(&source, 1 + i, 2 + i);
  }
  syn_copy_into(&inside, &source);
  if (is_signed) syn_flip_bytes(image->base, image->base, product->a_bytes);
}

static void find_taps(ptrdiff_t *offsets, const syn_tensor *image, const syn_sliding *slidings,
                      const syn_byte_weights *weights) {
  const bool has_whole_rows = weights->depth != image->shape[image->rank - 1];
  const int axes = image->rank - (has_whole_rows ? 3 : 2);
  for (ptrdiff_t tap = 0; tap < weights->taps; tap++) {
    offsets[tap] = 0;
    for (ptrdiff_t i = axes - 1, rest = tap; i >= 0; rest /= slidings[i--].size)
      offsets[tap] += rest % slidings[i].size * slidings[i].dilation * image->strides[1 + i];
  }
}

// `places` is the image as the windows start in it, and `out` the result; both have their channels
// last. A product takes the last two axes before those.
static syn_status multiply_from(int axis, const syn_tensor *places, const syn_tensor *out,
                                syn_byte_product product) {
  const ptrdiff_t step = places->strides[axis], out_step = (ptrdiff_t)4 * out->strides[axis];
  if (axis == out->rank - 3) {
    product.lines = out->shape[axis];
    product.line_step = step;
    product.out_line_step = out_step;
    return syn_multiply_bytes(&product);
  }
  const uint8_t *a = product.a;
  char *first = product.out.data;
  // Some kernels copy all the bytes that they are given, so each product gets only its own.
  product.a_bytes -= (out->shape[axis] - 1) * step;
  for (ptrdiff_t i = 0; i < out->shape[axis]; i++) {
    product.a = a + i * step;
    product.out.data = first + i * out_step;
    SYN_TRY(multiply_from(axis + 1, places, out, product));
  }
  return SYN_OK;
}

syn_status syn_run_byte_conv(const syn_tensor *x, const syn_sliding *slidings,
                             syn_byte_product product, const syn_tensor *out) {
  syn_tensor image;
  SYN_TRY(lay_out_image(x, slidings, &image));
  const ptrdiff_t taps = product.weights->taps;
  const uint64_t image_bytes = (uint64_t)syn_size(&image) + SYN_BYTE_CHUNK;
  syn_storage *storage;
  void *room;
  SYN_TRY(syn_new_scratch((uint64_t)taps * sizeof(ptrdiff_t) + image_bytes, &storage, &room));
  product.tap_offsets = room;
  product.a = image.base = (ptrdiff_t *)room + taps;
  product.a_bytes = (ptrdiff_t)image_bytes;
  find_taps(room, &image, slidings, product.weights);
  fill_image(&image, x, slidings, &product);
  syn_tensor turned = *out;
  const int last = x->rank - 2;
  for (int i = 1; i <= last; i++) {
    syn_swap_axes(&turned, i, i + 1);
    image.strides[i] *= turned.shape[i] > 1 ? slidings[i - 1].stride : 0;
  }
  product.rows = turned.shape[last];
  product.row_step = image.strides[last];
  product.out = (syn_window){syn_data(out), 4, (ptrdiff_t)4 * out->strides[1]};
  const syn_status status = multiply_from(0, &image, &turned, product);
  syn_storage_release(storage);
  return status;
}
