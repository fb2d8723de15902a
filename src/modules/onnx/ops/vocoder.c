#include "modules/onnx/compute/vocoder.h"

#include "compute/copy.h"
#include "compute/temporary.h"
#include "ops/arguments.h"
#include <synor/vocoder.h>

enum { X, WEIGHT, BIAS, RESIDUAL, OPERANDS };
enum { MOST_CHANNELS = 1 << 16, MOST_TAPS = 15, MOST_DILATION = 64 };

static syn_status check(const syn_tensor *const given[OPERANDS], int32_t dilation) {
  const syn_tensor *x = given[X], *weight = given[WEIGHT];
  for (int i = 0; i < OPERANDS; i++)
    if (given[i] && given[i]->dtype != SYN_FP32)
      return SYN_FAIL(DTYPE, "takes only fp32, not %t", given[i]->dtype);
  if (dilation < 1 || dilation > MOST_DILATION)
    return SYN_FAIL(ARGUMENT, "dilation must be from 1 to 64, not %d", dilation);
  if (x->rank != 3 || weight->rank != 3 || weight->shape[1] != x->shape[1])
    return SYN_FAIL(SHAPE, "weight %T does not fit input %T; it is [out, in, taps]", weight, x);
  const int32_t channels = weight->shape[1], taps = weight->shape[2];
  if (!channels || channels % 4 || channels > MOST_CHANNELS || taps % 2 == 0 || taps < 3 ||
      taps > MOST_TAPS)
    return SYN_FAIL(
        SHAPE, "weight %T needs 4 to 65536 channels, in fours, and 3, 5, ... or 15 taps", weight);
  if (given[BIAS] && !syn_has_shape(given[BIAS], weight->shape, 1))
    return SYN_FAIL(SHAPE, "bias must have shape [%d], not %T", weight->shape[0], given[BIAS]);
  const int32_t sizes[] = {x->shape[0], weight->shape[0], x->shape[2]};
  if (given[RESIDUAL] && !syn_has_shape(given[RESIDUAL], sizes, 3))
    return SYN_FAIL(SHAPE, "residual must have shape %S, not %T", sizes, 3, given[RESIDUAL]);
  return SYN_OK;
}

static syn_status convolve(const syn_tensor *const given[OPERANDS], int32_t dilation, double slope,
                           const syn_tensor *out, bool *is_finite) {
  syn_tensor dense[OPERANDS] = {0};
  const float *data[OPERANDS] = {0};
  syn_status status = SYN_OK;
  for (int i = 0; i < OPERANDS && status == SYN_OK; i++) {
    if (!given[i]) continue;
    status = syn_dense_as(given[i], SYN_FP32, &dense[i]);
    if (status == SYN_OK) data[i] = syn_data(&dense[i]);
  }
  const int32_t *sizes = given[WEIGHT]->shape;
  if (status == SYN_OK)
    status =
        syn_run_vocoder_conv(&(syn_vocoder_call){data[X], data[WEIGHT], data[BIAS], data[RESIDUAL],
                                                 syn_data(out), out->shape[0], sizes[1], sizes[0],
                                                 out->shape[2], sizes[2], dilation, (float)slope},
                             is_finite);
  for (int i = 0; i < OPERANDS; i++) syn_release(&dense[i]);
  return status;
}

syn_status syn_vocoder_conv(const syn_tensor *x, const syn_tensor *weight, const syn_tensor *bias,
                            const syn_tensor *residual, int32_t dilation, double slope,
                            syn_tensor *result, syn_tensor *is_finite) {
  SYN_BEGIN("vocoder_conv", TENSOR(x), TENSOR(weight), OPTIONAL_TENSOR(bias),
            OPTIONAL_TENSOR(residual), RESULT(result), RESULT(is_finite));
  const syn_tensor *const given[] = {x, weight, bias, residual};
  SYN_TRY(check(given, dilation));
  const int32_t sizes[] = {x->shape[0], weight->shape[0], x->shape[2]};
  syn_tensor out, flag;
  SYN_TRY(syn_new_tensor(sizes, 3, SYN_FP32, &out));
  bool is_clean = true;
  syn_status status = syn_size(&out) ? convolve(given, dilation, slope, &out, &is_clean) : SYN_OK;
  if (status == SYN_OK) status = syn_new_tensor(sizes, 0, SYN_BOOL, &flag);
  if (status != SYN_OK) {
    syn_release(&out);
    return status;
  }
  *(uint8_t *)syn_data(&flag) = is_clean;
  *result = out, *is_finite = flag;
  return SYN_OK;
}
