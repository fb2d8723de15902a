#include "compute/copy.h"
#include "compute/temporary.h"
#include "modules/onnx/compute/byte_conv.h"
#include "modules/onnx/ops/integer_product.h"
#include "ops/arguments.h"
#include "ops/result.h"

static syn_status count_windows(syn_sliding along, int32_t length, int32_t *count) {
  if (along.size < 1 || along.stride < 1 || along.dilation < 1 || (along.before | along.after) < 0)
    return SYN_FAIL(ARGUMENT, "a size, stride or dilation is below 1, or a padding below 0");
  const int64_t padded = (int64_t)length + along.before + along.after;
  const int64_t span = (int64_t)(along.size - 1) * along.dilation + 1;
  if (padded > SYN_MAX_SIZE || span > padded)
    return SYN_FAIL(SHAPE, "filters that span %l do not fit an axis of %l with its padding", span,
                    padded);
  *count = (int32_t)((padded - span) / along.stride + 1);
  return SYN_OK;
}

static syn_status shape_of_result(const syn_tensor *x, const syn_byte_weights *weights,
                                  const syn_sliding *slidings, syn_shape *shape) {
  *shape = syn_shape_of(x);
  shape->sizes[1] = weights->cols;
  double taps = 1; // as their product could pass any integer
  for (int i = 2; i < x->rank; i++) {
    SYN_TRY(count_windows(slidings[i - 2], x->shape[i], shape->sizes + i));
    taps *= slidings[i - 2].size;
  }
  const syn_sliding last = slidings[x->rank - 3];
  const double joined = weights->depth != x->shape[1] && last.dilation == 1 ? last.size : 1;
  if (weights->taps * joined == taps && weights->depth == x->shape[1] * joined) return SYN_OK;
  return SYN_FAIL(SHAPE, "the channels of input %T do not fit filters packed as [%d, %d, %d]", x,
                  weights->taps, weights->depth, weights->cols);
}

// Leaves `dense` zeroed if there is no vector.
static syn_status read_vector(const char *name, const syn_tensor *vector, syn_dtype dtype,
                              int32_t length, syn_tensor *dense) {
  if (!vector) return SYN_OK;
  if (vector->dtype == dtype && syn_has_shape(vector, &length, 1))
    return syn_dense_as(vector, dtype, dense);
  return SYN_FAIL(ARGUMENT, "%s must be %t [%d], not %t %T", name, dtype, length, vector->dtype,
                  vector);
}

enum { OFFSETS, SCALES, BIAS, VECTORS };

static syn_status convolve(const syn_tensor *x, const syn_sliding *slidings,
                           syn_byte_product product, const syn_tensor *const given[VECTORS],
                           const syn_tensor *result) {
  const int32_t filters = product.weights->cols;
  syn_tensor dense[VECTORS] = {0};
  syn_status status = read_vector("offsets", given[OFFSETS], SYN_INT32, filters, dense + OFFSETS);
  if (status == SYN_OK)
    status = read_vector("scales", given[SCALES], SYN_FP32, filters, dense + SCALES);
  if (status == SYN_OK) status = read_vector("bias", given[BIAS], SYN_FP32, filters, dense + BIAS);
  if (status == SYN_OK && syn_size(result)) {
    if (given[OFFSETS]) product.offsets = syn_data(dense + OFFSETS);
    if (given[SCALES]) product.scales = syn_data(dense + SCALES);
    if (given[BIAS]) product.bias = syn_data(dense + BIAS);
    status = syn_run_byte_conv(x, slidings, product, result);
  }
  for (int i = 0; i < VECTORS; i++) syn_release(dense + i);
  return status;
}

syn_status syn_integer_conv(const syn_tensor *x, const syn_tensor *zero, const syn_tensor *packed,
                            const syn_sliding *slidings, const syn_tensor *offsets,
                            const syn_tensor *scales, const syn_tensor *bias, syn_tensor *out) {
  SYN_BEGIN("integer_conv", TENSOR(x), OPTIONAL_TENSOR(zero), TENSOR(packed), POINTER(slidings),
            OPTIONAL_TENSOR(offsets), OPTIONAL_TENSOR(scales), OPTIONAL_TENSOR(bias), OUT(out));
  if (x->rank < 3) return SYN_FAIL(SHAPE, "the input must be [batch, channels, ...], not %T", x);
  if (bias && !scales) return SYN_FAIL(ARGUMENT, "a bias needs scales too");
  syn_byte_product product = {.scale = 1};
  SYN_TRY(syn_read_zero_point(x, zero, &product.zero));
  SYN_TRY(syn_open_byte_weights(packed, &product.weights));
  syn_shape shape;
  SYN_TRY(shape_of_result(x, product.weights, slidings, &shape));
  syn_tensor result;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, scales ? SYN_FP32 : SYN_INT32, &result));
  const syn_status status =
      convolve(x, slidings, product, (const syn_tensor *[]){offsets, scales, bias}, &result);
  if (status == SYN_OK) return syn_deliver_built(&result, out);
  syn_release(&result);
  return status;
}
