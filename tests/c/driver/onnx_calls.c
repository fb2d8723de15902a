// The kernels of ONNX models. Packed weights are at times damaged before they are used.
#include "driver/calls.h"
#include "driver/operands.h"
#include "modules/onnx/compute/byte_weights.h"

// Mostly near the middle, as trained weights are, so that packing finds spans and outliers.
static void fill_bytes(scene *s, const syn_tensor *tensor) {
  const int spread = 1 << draw_below(s, 9), rarity = 1 + draw_below(s, 256);
  const int middle = tensor->dtype == SYN_UINT8 ? 128 : 0;
  uint8_t *bytes = tensor->base;
  for (int32_t i = 0, size = syn_size(tensor); i < size; i++)
    bytes[i] = (uint8_t)(middle + (i % rarity ? i * 37 % spread - spread / 2 : 127));
}

// A new tensor, laid out in some order; or rarely a slot.
static const syn_tensor *make(operands *all, syn_dtype dtype, const int32_t *shape, int32_t rank) {
  scene *s = all->s;
  if (all->status != SYN_OK || draw_rarely(s)) return draw_tensor(s);
  syn_tensor *tensor = new_operand(all, dtype, shape, rank);
  if (!tensor) return NULL;
  if (dtype == SYN_FP32)
    all->status = syn_assign(tensor, SYN_REAL(draw_real(s)));
  else if (dtype == SYN_INT32)
    all->status = syn_assign(tensor, SYN_INTEGER(draw_int(s, -2, 2)));
  else
    fill_bytes(s, tensor);
  return tensor;
}

static const syn_tensor *maybe_make(operands *all, syn_dtype dtype, int32_t length) {
  return draw_below(all->s, 2) ? make(all, dtype, &length, 1) : NULL;
}

static syn_dtype draw_byte_dtype(scene *s) { return draw_below(s, 2) ? SYN_INT8 : SYN_UINT8; }

static void damage(scene *s, syn_tensor *packed) {
  syn_byte_weights *weights = packed->base;
  const int32_t word = draw_below(s, 4) ? draw_int(s, -1, 40) : INT32_MAX - draw_below(s, 32);
  int32_t *facts = (int32_t *)syn_byte_panels(weights);
  const int count = (int)((int32_t *)((char *)weights + packed->shape[0]) - facts);
  switch (draw_below(s, 5)) {
  case 0: ((int32_t *)weights)[draw_below(s, sizeof *weights / 4)] = word; break;
  case 1:
    if (count) facts[draw_below(s, count)] = word;
    break;
  case 2:
    if (count) syn_byte_panels(weights)->outliers = word;
    break;
  case 3:
    packed->offset = draw_below(s, 17);
    packed->shape[0] -= 16;
    break;
  default: packed->strides[0] = 0;
  }
}

static const syn_tensor *make_packed(operands *all, const int32_t *shape, int32_t rank) {
  scene *s = all->s;
  const syn_dtype dtype = draw_byte_dtype(s);
  const syn_tensor *weights = make(all, dtype, shape, rank);
  const syn_tensor *zeros = maybe_make(all, dtype, draw_below(s, 2) ? shape[rank - 1] : 1);
  if (all->status != SYN_OK || draw_rarely(s)) return draw_tensor(s);
  syn_tensor *packed = next_operand(all);
  all->status = syn_pack_integers(weights, zeros, packed);
  if (all->status == SYN_OK && draw_below(s, 3) == 2) damage(s, packed);
  return packed;
}

syn_status call_integer_linear(scene *s) {
  operands all = {s};
  const int32_t depth = draw_size(s), cols = draw_size(s);
  const syn_dtype dtype = draw_byte_dtype(s);
  const syn_tensor *packed = make_packed(&all, LIST(depth, cols));
  const syn_tensor *a = make(&all, dtype, LIST(draw_size(s), depth));
  const syn_tensor *zero = maybe_make(&all, dtype, 1), *scale = maybe_make(&all, SYN_FP32, 1);
  const syn_tensor *scales = maybe_make(&all, SYN_FP32, cols);
  const syn_tensor *bias = maybe_make(&all, SYN_FP32, cols);
  return RUN(syn_integer_linear(a, zero, packed, scale, scales, bias, draw_out(s)));
}

syn_status call_integer_conv(scene *s) {
  operands all = {s};
  const int32_t axes = 1 + draw_below(s, 3), channels = draw_below(s, 20), filters = draw_size(s);
  int32_t shape[5] = {draw_int(s, 0, 2), channels}, taps = 1, size = 1;
  // One for any axis that a slot may have.
  syn_sliding slidings[SYN_MAX_RANK] = {0};
  for (int32_t i = 0; i < axes; i++) {
    size = 1 + draw_below(s, 3);
    taps *= size;
    shape[2 + i] = draw_int(s, 0, 7);
    slidings[i] = (syn_sliding){draw_int(s, size, size), draw_int(s, 1, 3), draw_int(s, 1, 2),
                                draw_int(s, 0, 2), draw_int(s, 0, 2)};
  }
  const int32_t joined = draw_below(s, 2) ? size : 1;
  const syn_dtype dtype = draw_byte_dtype(s);
  const syn_tensor *packed = make_packed(&all, LIST(taps / joined, channels * joined, filters));
  const syn_tensor *x = make(&all, dtype, shape, 2 + axes), *zero = maybe_make(&all, dtype, 1);
  const syn_tensor *offsets = maybe_make(&all, SYN_INT32, filters);
  const syn_tensor *scales = maybe_make(&all, SYN_FP32, filters);
  const syn_tensor *bias = maybe_make(&all, SYN_FP32, filters);
  return RUN(syn_integer_conv(x, zero, packed, slidings, offsets, scales, bias, draw_out(s)));
}

syn_status call_coded_linear(scene *s) {
  operands all = {s};
  const int32_t bits = 4 << draw_below(s, 2), rows = draw_size(s), blocks = 1 + draw_below(s, 3);
  const int32_t length = blocks * 32 * draw_below(s, 4);
  const syn_tensor *x = make(&all, SYN_FP32, LIST(draw_size(s), length - draw_below(s, 40) + 1));
  const syn_tensor *codes = make(&all, SYN_UINT8, LIST(rows, length * bits / 8 + draw_rarely(s)));
  const syn_tensor *scales = make(&all, SYN_FP32, LIST(rows, blocks));
  const syn_tensor *zeros = make(&all, SYN_FP32, LIST(rows, blocks));
  return RUN(syn_coded_linear(x, codes, scales, zeros, draw_int(s, bits, bits), draw_out(s)));
}

syn_status call_vocoder_conv(scene *s) {
  operands all = {s};
  const int32_t batch = draw_int(s, 0, 2), in = 4 * draw_below(s, 4) + draw_rarely(s);
  const int32_t out = draw_below(s, 8), length = draw_below(s, 2) ? draw_size(s) : 300;
  const int32_t taps = 1 + 2 * draw_below(s, 9) + draw_rarely(s);
  const syn_tensor *x = make(&all, SYN_FP32, LIST(batch, in, length));
  const syn_tensor *weight = make(&all, SYN_FP32, LIST(out, in, taps));
  const syn_tensor *bias = maybe_make(&all, SYN_FP32, out);
  const syn_tensor *residual =
      draw_below(s, 2) ? make(&all, SYN_FP32, LIST(batch, out, length)) : NULL;
  return RUN(syn_vocoder_conv(x, weight, bias, residual, draw_int(s, 1, draw_below(s, 2) ? 3 : 65),
                              draw_real(s), s->results, s->results + 1));
}
