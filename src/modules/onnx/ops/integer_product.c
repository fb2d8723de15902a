#include "modules/onnx/ops/integer_product.h"

#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"
#include "modules/onnx/compute/byte_product.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <synor/integer_product.h>

static syn_status check_codes(const char *name, const syn_tensor *codes, const syn_tensor *zeros) {
  if (codes->dtype != SYN_INT8 && codes->dtype != SYN_UINT8)
    return SYN_FAIL(DTYPE, "%s must be int8 or uint8, not %t", name, codes->dtype);
  if (!zeros || zeros->dtype == codes->dtype) return SYN_OK;
  return SYN_FAIL(DTYPE, "the zero point of %s must be %t too, not %t", name, codes->dtype,
                  zeros->dtype);
}

syn_status syn_read_zero_point(const syn_tensor *input, const syn_tensor *zero, int32_t *value) {
  SYN_TRY(check_codes("the input", input, zero));
  if (zero && syn_size(zero) != 1)
    return SYN_FAIL(SHAPE, "the input must have one zero point, not %T", zero);
  const uint8_t bits = zero ? *(const uint8_t *)syn_data(zero) : 0;
  *value = input->dtype == SYN_INT8 ? bits ^ 0x80 : bits;
  return SYN_OK;
}

syn_status syn_pack_integers(const syn_tensor *weights, const syn_tensor *zeros,
                             syn_tensor *packed) {
  SYN_BEGIN("pack_integers", TENSOR(weights), OPTIONAL_TENSOR(zeros), RESULT(packed));
  SYN_TRY(check_codes("the weights", weights, zeros));
  if (weights->rank != 2 && weights->rank != 3)
    return SYN_FAIL(SHAPE, "the weights must be [depth, cols] or [taps, depth, cols], not %T",
                    weights);
  syn_tensor taps = *weights;
  if (taps.rank == 2) {
    taps.rank = 3;
    taps.shape[2] = 1;
    taps.strides[2] = 0;
    syn_swap_axes(&taps, 1, 2);
    syn_swap_axes(&taps, 0, 1);
  }
  uint8_t none = 0;
  syn_tensor each = zeros ? *zeros : (syn_tensor){.base = &none, .dtype = taps.dtype};
  if (syn_size(&each) == 1)
    each.strides[0] = 0;
  else if (!syn_has_shape(&each, taps.shape + 2, 1))
    return SYN_FAIL(SHAPE, "the weights %T need one zero point, or one for each column, not %T",
                    weights, zeros);
  return syn_pack_byte_weights(&taps, &each, packed);
}

static syn_status read_column_values(const char *name, const syn_tensor *values, int32_t cols,
                                     const float **floats) {
  if (!values) return SYN_OK;
  *floats = syn_data(values);
  if (values->dtype == SYN_FP32 && syn_has_shape(values, &cols, 1) &&
      (cols < 2 || values->strides[0] == 1))
    return SYN_OK;
  return SYN_FAIL(ARGUMENT, "%s must be contiguous fp32 [%d], not %t %T", name, cols, values->dtype,
                  values);
}

// Unsigned rows, with room after the last for its padding.
static syn_status stage_rows(const syn_tensor *a, syn_byte_product *product, syn_tensor *staged) {
  const int32_t size = syn_size(a);
  const ptrdiff_t padding = syn_padded_depth(product->weights) - product->weights->depth;
  product->a = syn_data(a);
  product->a_bytes = size;
  if (!size || (a->dtype == SYN_UINT8 && !padding && syn_is_contiguous(a))) return SYN_OK;
  const int32_t chunks[] = {size / SYN_BYTE_CHUNK + 2, SYN_BYTE_CHUNK};
  SYN_TRY(syn_new_tensor(chunks, 2, SYN_UINT8, staged));
  syn_tensor rows;
  SYN_TRY(syn_new_layout(a->shape, a->rank, a->dtype, &rows));
  rows.base = staged->base;
  syn_copy_into(&rows, a);
  memset((char *)rows.base + size, 0, (size_t)padding);
  if (a->dtype == SYN_INT8) syn_flip_bytes(rows.base, rows.base, size);
  product->a = rows.base;
  product->a_bytes = size + padding;
  return SYN_OK;
}

static syn_status multiply(const syn_tensor *a, syn_byte_product *product, syn_tensor *out) {
  const int32_t cols = product->weights->cols;
  syn_shape shape = syn_shape_of(a);
  shape.sizes[shape.rank - 1] = cols;
  syn_tensor result, staged = {0};
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, product->scales ? SYN_FP32 : SYN_INT32, &result));
  product->rows = cols ? syn_size(&result) / cols : 0;
  product->out = (syn_window){result.base, (ptrdiff_t)4 * cols, 4};
  syn_status status = stage_rows(a, product, &staged);
  if (status == SYN_OK) status = syn_multiply_bytes(product);
  syn_release(&staged);
  if (status == SYN_OK) return syn_deliver_built(&result, out);
  syn_release(&result);
  return status;
}

syn_status syn_integer_linear(const syn_tensor *a, const syn_tensor *zero, const syn_tensor *packed,
                              const syn_tensor *scale, const syn_tensor *scales,
                              const syn_tensor *bias, syn_tensor *out) {
  SYN_BEGIN("integer_linear", TENSOR(a), OPTIONAL_TENSOR(zero), TENSOR(packed),
            OPTIONAL_TENSOR(scale), OPTIONAL_TENSOR(scales), OPTIONAL_TENSOR(bias), OUT(out));
  int32_t zero_point;
  SYN_TRY(syn_read_zero_point(a, zero, &zero_point));
  const syn_byte_weights *weights;
  SYN_TRY(syn_open_byte_weights(packed, &weights));
  if (weights->taps != 1 || !a->rank || a->shape[a->rank - 1] != weights->depth)
    return SYN_FAIL(SHAPE, "input %T does not fit weights of [%d, %d, %d]", a, weights->taps,
                    weights->depth, weights->cols);
  if (scale && (scale->dtype != SYN_FP32 || syn_size(scale) != 1))
    return SYN_FAIL(ARGUMENT, "the input must have one fp32 scale, not %t %T", scale->dtype, scale);
  if (!scales && (scale || bias)) return SYN_FAIL(ARGUMENT, "a scale or a bias needs scales too");
  syn_byte_product product = {.weights = weights,
                              .lines = 1,
                              .row_step = weights->depth,
                              .tap_offsets = (const ptrdiff_t[]){0},
                              .zero = zero_point,
                              .scale = scale ? *(const float *)syn_data(scale) : 1};
  SYN_TRY(read_column_values("scales", scales, weights->cols, &product.scales));
  SYN_TRY(read_column_values("bias", bias, weights->cols, &product.bias));
  return multiply(a, &product, out);
}
