#include "modules/onnx/compute/coded_linear.h"

#include "compute/copy.h"
#include "compute/panels.h"
#include "compute/temporary.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <synor/coded.h>

static syn_status check(const syn_tensor *x, const syn_tensor *codes, const syn_tensor *scales,
                        const syn_tensor *zeros, int32_t bits) {
  if (bits != 4 && bits != 8) return SYN_FAIL(ARGUMENT, "bits must be 4 or 8, not %d", bits);
  if (codes->dtype != SYN_UINT8)
    return SYN_FAIL(DTYPE, "the codes must be uint8, not %t", codes->dtype);
  if (x->dtype != SYN_FP32 || scales->dtype != SYN_FP32 || zeros->dtype != SYN_FP32)
    return SYN_FAIL(DTYPE, "the input, scales and zeros must be fp32, not %t, %t and %t", x->dtype,
                    scales->dtype, zeros->dtype);
  if (codes->rank != 2 || scales->rank != 2 || scales->shape[0] != codes->shape[0] ||
      !syn_has_shape(zeros, scales->shape, 2))
    return SYN_FAIL(SHAPE, "codes %T need scales and zeros of [out, blocks], not %T and %T", codes,
                    scales, zeros);
  const int64_t length = (int64_t)codes->shape[1] * 8 / bits;
  if (!length || !scales->shape[1] || length % (scales->shape[1] * (int64_t)SYN_SEGMENT))
    return SYN_FAIL(SHAPE, "rows of %l codes are not %d blocks of a multiple of 32; pad them",
                    length, scales->shape[1]);
  if (!x->rank || !x->shape[x->rank - 1] || x->shape[x->rank - 1] > length)
    return SYN_FAIL(SHAPE, "input %T must end with a size from 1 to %l", x, length);
  return SYN_OK;
}

// A contiguous tensor with all axes but the last as one.
static syn_tensor as_matrix(const syn_tensor *tensor) {
  const int32_t cols = tensor->shape[tensor->rank - 1];
  return (syn_tensor){.base = syn_data(tensor),
                      .dtype = SYN_FP32,
                      .rank = 2,
                      .shape = {syn_size(tensor) / cols, cols},
                      .strides = {cols, 1}};
}

static syn_status multiply(const syn_tensor *x, syn_coded_matrix weight, const syn_tensor *codes,
                           const syn_tensor *result) {
  syn_tensor dense_x, dense_codes;
  SYN_TRY(syn_dense_as(x, SYN_FP32, &dense_x));
  syn_status status = syn_dense_as(codes, SYN_UINT8, &dense_codes);
  if (status == SYN_OK) {
    weight.codes =
        (syn_window){syn_data(&dense_codes), codes->shape[1], SYN_SEGMENT * weight.bits / 8};
    weight.block_segments = codes->shape[1] / weight.codes.col_step / weight.blocks;
    const syn_tensor a = as_matrix(&dense_x), c = as_matrix(result);
    status = syn_run_coded_linear(&a, &weight, &c);
    syn_release(&dense_codes);
  }
  syn_release(&dense_x);
  return status;
}

syn_status syn_coded_linear(const syn_tensor *x, const syn_tensor *codes, const syn_tensor *scales,
                            const syn_tensor *zeros, int32_t bits, syn_tensor *out) {
  SYN_BEGIN("coded_linear", TENSOR(x), TENSOR(codes), TENSOR(scales), TENSOR(zeros), OUT(out));
  SYN_TRY(check(x, codes, scales, zeros, bits));
  syn_shape shape = syn_shape_of(x);
  shape.sizes[shape.rank - 1] = codes->shape[0];
  syn_tensor result;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, SYN_FP32, &result));
  const syn_coded_matrix weight = {.scales = syn_first_matrix(scales),
                                   .zeros = syn_first_matrix(zeros),
                                   .rows = codes->shape[0],
                                   .bits = bits,
                                   .blocks = scales->shape[1]};
  const syn_status status = syn_size(&result) ? multiply(x, weight, codes, &result) : SYN_OK;
  if (status == SYN_OK) return syn_deliver_built(&result, out);
  syn_release(&result);
  return status;
}
