// The layers, whose operands must agree too closely to be found among the slots.
#include "driver/calls.h"
#include "driver/operands.h"

static int32_t small(scene *s) { return draw_int(s, 1, 3); }

// A new tensor of this shape, laid out in some order; or rarely a slot.
static const syn_tensor *make(operands *all, const int32_t *shape, int32_t rank) {
  static const syn_dtype dtypes[] = {SYN_FP32, SYN_FP32, SYN_FP32, SYN_FP32,
                                     SYN_FP16, SYN_BF16, SYN_BOOL};
  scene *s = all->s;
  if (all->status != SYN_OK || draw_rarely(s)) return draw_tensor(s);
  syn_tensor *tensor = new_operand(all, dtypes[draw_below(s, SYN_COUNT(dtypes))], shape, rank);
  if (tensor) all->status = syn_assign(tensor, SYN_REAL(draw_real(s)));
  return tensor;
}

static const syn_tensor *maybe_make(operands *all, const int32_t *shape, int32_t rank) {
  return draw_below(all->s, 2) ? make(all, shape, rank) : NULL;
}

static syn_activation draw_activation(scene *s) {
  return (syn_activation)draw_int(s, 0, SYN_ACTIVATION_TANH);
}

static const syn_tensor *make_image(operands *all, int32_t channels) {
  scene *s = all->s;
  return make(all, LIST(draw_int(s, 0, 2), channels, draw_int(s, 1, 9), draw_size(s)));
}

syn_status call_linear(scene *s) {
  operands all = {s};
  const int32_t in = draw_size(s), out = draw_size(s);
  const syn_tensor *x = make(&all, LIST(draw_size(s), in)), *weight = make(&all, LIST(out, in));
  const syn_tensor *bias = maybe_make(&all, LIST(out));
  return RUN(syn_linear(x, weight, bias, draw_activation(s), draw_out(s)));
}

syn_status call_packed_linear(scene *s) {
  operands all = {s};
  const int32_t tokens = draw_size(s), in = draw_size(s), out = draw_size(s);
  const syn_tensor *x = make(&all, LIST(tokens, in)), *weight = make(&all, LIST(out, in));
  const syn_tensor *bias = maybe_make(&all, LIST(out));
  const syn_tensor *residual = maybe_make(&all, LIST(tokens, out));
  syn_tensor *packed = next_operand(&all);
  if (all.status == SYN_OK) all.status = syn_pack_weight(weight, packed);
  // What was packed is at times cut short, or overlaps itself along an axis.
  if (all.status == SYN_OK && draw_below(s, 4) == 3)
    (draw_below(s, 2) ? packed->shape : packed->strides)[draw_below(s, 3)] /= 2;
  return RUN(syn_packed_linear(x, draw_rarely(s) ? draw_tensor(s) : packed,
                               draw_rarely(s) ? draw_int(s, 0, 40) : out, bias, draw_activation(s),
                               residual, draw_out(s)));
}

syn_status call_attention(scene *s) {
  operands all = {s};
  const int32_t heads = 1 + draw_below(s, 3), queries = draw_size(s), keys = draw_size(s),
                dim = draw_size(s);
  const syn_tensor *q = make(&all, LIST(draw_int(s, 0, 2), heads * draw_below(s, 3), queries, dim));
  const syn_tensor *k = make(&all, LIST(1, heads, keys, dim));
  const syn_tensor *v = make(&all, LIST(1, heads, keys, draw_size(s)));
  const syn_tensor *mask = maybe_make(&all, LIST(draw_below(s, 2) ? queries : 1, keys));
  const double scale = draw_real(s);
  if (draw_below(s, 3) == 2)
    return RUN(syn_attention_with_weights(q, k, v, mask, draw_below(s, 2) ? &scale : NULL,
                                          draw_out(s), s->results + 1));
  return RUN(syn_attention(q, k, v, mask, draw_below(s, 2), draw_below(s, 2) ? &scale : NULL,
                           draw_out(s)));
}

syn_status call_attention_backward(scene *s) {
  operands all = {s};
  const int32_t heads = 1 + draw_below(s, 2), queries = draw_size(s), keys = draw_size(s);
  const int32_t batch = draw_below(s, 3), dim = draw_size(s), all_heads = heads * draw_below(s, 3);
  const syn_tensor *q = make(&all, LIST(batch, all_heads, queries, dim));
  const syn_tensor *k = make(&all, LIST(1, heads, keys, dim));
  const syn_tensor *mask = maybe_make(&all, LIST(draw_below(s, 2) ? queries : 1, keys));
  const double scale = draw_real(s);
  return RUN(syn_attention_backward(q, q, k, k, mask, draw_below(s, 2),
                                    draw_below(s, 2) ? &scale : NULL, s->results, s->results + 1,
                                    s->results + 2, draw_below(s, 2) ? s->results + 3 : NULL));
}

syn_status call_channel_norms(scene *s) {
  operands all = {s};
  const int32_t groups = small(s), channels = 2 * draw_below(s, 4);
  const syn_tensor *x = make_image(&all, channels);
  const syn_tensor *weight = maybe_make(&all, LIST(channels));
  const syn_tensor *other = maybe_make(&all, LIST(channels));
  const double eps = draw_rarely(s) ? draw_real(s) : 1e-5;
  if (draw_below(s, 2)) return RUN(syn_group_norm(x, groups, weight, other, eps, draw_out(s)));
  const double momentum = draw_rarely(s) ? draw_real(s) : 0.1;
  return RUN(syn_batch_norm_training(x, other, other, weight, other, momentum, eps, s->results,
                                     s->results + 1, s->results + 2));
}

syn_status call_norm_backward(scene *s) {
  operands all = {s};
  const syn_norm norm = (syn_norm)draw_int(s, 0, SYN_NORM_BATCH);
  const int32_t groups = small(s), channels = 2 * draw_below(s, 4);
  const int32_t batch = draw_below(s, 3), length = draw_size(s);
  const syn_tensor *x = make(&all, LIST(batch, channels, length));
  const syn_tensor *g = make(&all, LIST(batch, channels, length));
  const syn_tensor *weight = maybe_make(&all, LIST(norm < SYN_NORM_GROUP ? length : channels));
  return RUN(syn_norm_backward(norm, g, x, weight, groups, draw_rarely(s) ? draw_real(s) : 1e-5,
                               s->results, s->results + 1, s->results + 2));
}

syn_status call_conv1d(scene *s) {
  operands all = {s};
  const int32_t groups = 1 + draw_below(s, 3), in = draw_below(s, 4),
                out = groups * draw_below(s, 4);
  const syn_conv1d_options options = {small(s), draw_int(s, 0, 2), small(s), groups,
                                      draw_activation(s)};
  const bool is_transposed = draw_below(s, 2);
  const syn_tensor *x =
      make(&all, LIST(draw_below(s, 3), is_transposed ? out : groups * in, draw_size(s)));
  const syn_tensor *weight = make(&all, LIST(out, in, small(s)));
  const syn_tensor *bias = maybe_make(&all, LIST(is_transposed ? groups * in : out));
  if (!is_transposed) return RUN(syn_conv1d(x, weight, bias, &options, draw_out(s)));
  return RUN(syn_conv_transpose1d(x, weight, bias, &options, draw_int(s, 0, 1), draw_out(s)));
}

syn_status call_max_pool2d_gradient(scene *s) {
  operands all = {s};
  const int32_t size = 1 + draw_below(s, 3), stride = 1 + draw_below(s, 3);
  const int32_t padding = draw_below(s, 1 + size / 2), channels = draw_below(s, 3);
  const int32_t rows = 1 + draw_below(s, 3), cols = 1 + draw_below(s, 9);
  const int32_t extra = size - stride - 2 * padding;
  const syn_pool_options options = {{size, size}, {stride, stride}, {padding, padding}};
  const syn_tensor *x = make(&all, LIST(2, channels, rows * stride + extra, cols * stride + extra));
  const syn_tensor *g = make(&all, LIST(2, channels, rows, cols));
  return RUN(syn_max_pool2d_gradient(x, g, &options, draw_out(s)));
}

syn_status call_conv2d(scene *s) {
  operands all = {s};
  const int32_t groups = 1 + draw_below(s, 3), in = draw_below(s, 4),
                out = groups * draw_below(s, 7);
  const syn_conv_options options = {{small(s), small(s)},
                                    {draw_int(s, 0, 2), draw_int(s, 0, 2)},
                                    {small(s), small(s)},
                                    draw_int(s, groups, groups),
                                    draw_activation(s)};
  const syn_tensor *x = make_image(&all, groups * in);
  const syn_tensor *weight = make(&all, LIST(out, in, small(s), small(s)));
  const syn_tensor *bias = maybe_make(&all, LIST(out));
  if (draw_below(s, 2)) return RUN(syn_conv2d(x, weight, bias, &options, draw_out(s)));
  const syn_tensor *y = make_image(&all, out);
  const int32_t pair[] = {draw_int(s, 0, 1), draw_int(s, 0, 1)};
  if (draw_below(s, 2))
    return RUN(syn_conv_transpose2d(y, weight, NULL, &options, pair, draw_out(s)));
  return RUN(syn_conv2d_weight_gradient(x, y, (const int32_t[]){small(s), small(s)}, &options,
                                        draw_out(s)));
}

syn_status call_pool2d(scene *s) {
  operands all = {s};
  const syn_pool_options options = {
      {small(s), small(s)}, {small(s), small(s)}, {draw_int(s, 0, 1), draw_int(s, 0, 1)}};
  const syn_tensor *x = make_image(&all, small(s));
  return RUN((draw_below(s, 2) ? syn_max_pool2d : syn_avg_pool2d)(x, &options, draw_out(s)));
}

syn_status call_interpolate(scene *s) {
  operands all = {s};
  const syn_tensor *x = make_image(&all, small(s));
  const syn_resampling mode = (syn_resampling)draw_int(s, 0, SYN_RESAMPLING_BICUBIC);
  if (draw_below(s, 2))
    return RUN(syn_interpolate(x, draw_size(s), draw_size(s), mode, draw_out(s)));
  return RUN((draw_below(s, 2) ? syn_resample : syn_interpolate_backward)(
      x, draw_size(s), draw_size(s), mode, draw_below(s, 2), draw_below(s, 2), draw_out(s)));
}

syn_status call_cross_entropy(scene *s) {
  operands all = {s};
  const int32_t batch = draw_size(s), classes = draw_size(s), places = small(s);
  const syn_tensor *logits = make(&all, LIST(batch, classes, places));
  const syn_tensor *targets =
      draw_below(s, 2) ? make(&all, LIST(batch, classes, places)) : make(&all, LIST(batch, places));
  const syn_tensor *weight = maybe_make(&all, LIST(classes));
  const syn_loss_reduction how = (syn_loss_reduction)draw_int(s, 0, SYN_LOSS_REDUCTION_NONE);
  const double smoothing = draw_rarely(s) ? draw_real(s) : draw_below(s, 2) / 4.0;
  const int32_t ignored = draw_int(s, -1, 1);
  if (draw_below(s, 2))
    return RUN(syn_cross_entropy(logits, targets, weight, ignored, smoothing, how, draw_out(s)));
  const syn_tensor *g =
      make(&all, (const int32_t[]){batch, places}, how == SYN_LOSS_REDUCTION_NONE ? 2 : 0);
  return RUN(
      syn_cross_entropy_backward(g, logits, targets, weight, ignored, smoothing, how, draw_out(s)));
}

syn_status call_recur(scene *s) {
  operands all = {s};
  const syn_cell cell = (syn_cell)draw_int(s, 0, SYN_CELL_GRU);
  const int32_t steps = draw_below(s, 3), batch = draw_below(s, 3), size = draw_below(s, 7);
  const int32_t states = cell == SYN_CELL_LSTM ? 2 : 1, width = (2 + states) * size;
  const syn_tensor *weight = make(&all, LIST(width, size)),
                   *state = make(&all, LIST(states, batch, size));
  if (draw_below(s, 2)) {
    const syn_tensor *inputs = make(&all, LIST(steps, batch, width)),
                     *bias = maybe_make(&all, LIST(width));
    return RUN(syn_recur(cell, inputs, weight, bias, state, s->results, s->results + 1,
                         draw_below(s, 2) ? s->results + 2 : NULL));
  }
  const syn_tensor *memo = make(&all, LIST(steps, batch, width + 2 * size));
  const syn_tensor *g = make(&all, LIST(steps, batch, size));
  return RUN(syn_recur_backward(cell, memo, weight, g, state, s->results, s->results + 1));
}

static syn_status use_quantized(operands *all, const syn_quantized *weight) {
  scene *s = all->s;
  const int use = draw_below(s, 3);
  if (use == 0)
    return syn_dequantize(weight, draw_below(s, 2) ? draw_tensor(s) : NULL, draw_out(s));
  if (use == 1) {
    const syn_tensor *x = make(all, LIST(draw_size(s), weight->cols)),
                     *bias = maybe_make(all, LIST(weight->rows));
    if (all->status != SYN_OK) return all->status;
    return syn_quantized_linear(x, weight, bias, draw_activation(s), draw_out(s));
  }
  syn_tensor *bytes = next_operand(all);
  syn_quantized again;
  syn_status status = syn_quantized_to_bytes(weight, bytes);
  if (status == SYN_OK)
    status = syn_quantized_from_bytes(bytes, draw_int(s, weight->rows % 256, weight->rows % 256),
                                      weight->cols, weight->format, &again);
  if (status == SYN_OK) syn_release(&again.blocks);
  return status;
}

syn_status call_quantized(scene *s) {
  operands all = {s};
  syn_quantized weight;
  const syn_tensor *matrix = make(&all, LIST(draw_size(s), 32 * draw_below(s, 4) + draw_rarely(s)));
  if (all.status == SYN_OK)
    all.status = syn_quantize(matrix, (syn_quant_format)draw_int(s, 0, 1), &weight);
  if (all.status != SYN_OK) return finish(&all, all.status);
  const syn_status status = use_quantized(&all, &weight);
  syn_release(&weight.blocks);
  return finish(&all, status);
}
