// NumPy's functions, on operands that hold what each expects: rising edges, shares and indices.
#include "base/dtype.h"
#include "driver/calls.h"
#include "driver/operands.h"

#include <math.h>

typedef enum content { SPREAD, REPEATING, WITH_SPECIALS, RISING, SHARES, INDICES } content;

static double value_at(content kind, int32_t i, int32_t limit, uint32_t noise) {
  static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0, 1e300, -3e38, 5e-324, 1, -1};
  if (kind == RISING) return i * 0.75 - 2 + noise % 2 * 0.5;
  if (kind == SHARES) return noise % 17 / 16.0;
  if (kind == INDICES) return limit > 0 ? noise % (uint32_t)limit : 0;
  if (kind == REPEATING) return noise % 4;
  if (kind == WITH_SPECIALS && noise % 3 == 0) return specials[noise / 3 % SYN_COUNT(specials)];
  return noise % 4096 / 64.0 - 16;
}

// Indices are below `limit`. The scene's generator is of no use, as a failed call must not move it.
static syn_status fill(scene *s, syn_tensor *tensor, content kind, int32_t limit) {
  syn_tensor values = {0};
  syn_status status = syn_allocate(tensor->shape, tensor->rank, SYN_FP64, &values);
  if (status != SYN_OK) return status;
  uint32_t state = (uint32_t)draw_below(s, 256);
  for (int32_t i = 0, size = syn_size(&values); i < size; i++) {
    state = state * 1664525 + 1013904223;
    ((double *)values.base)[i] = value_at(kind, i, limit, state >> 12);
  }
  const bool is_integer = syn_is_signed(tensor->dtype) || syn_is_unsigned(tensor->dtype);
  status = (is_integer ? syn_cast_saturating : syn_cast)(&values, tensor->dtype, tensor);
  syn_release(&values);
  return status;
}

static syn_dtype dtype_for(scene *s, content kind) {
  if (draw_below(s, kind < RISING ? 2 : 8) == 1) return draw_dtype(s);
  if (kind == INDICES) return draw_below(s, 2) ? SYN_INT32 : SYN_INT64;
  return draw_below(s, 2) ? SYN_FP32 : SYN_FP64;
}

// A new tensor; or rarely a slot, or one with the wrong content.
static const syn_tensor *make(operands *all, content kind, int32_t limit, const int32_t *shape,
                              int32_t rank) {
  scene *s = all->s;
  if (draw_rarely(s)) return draw_tensor(s);
  if (draw_rarely(s)) kind = WITH_SPECIALS;
  syn_tensor *tensor = new_operand(all, dtype_for(s, kind), shape, rank);
  if (tensor) all->status = fill(s, tensor, kind, limit);
  return tensor;
}

static const syn_tensor *make_data(operands *all, const int32_t *shape, int32_t rank) {
  return make(all, (content)draw_below(all->s, WITH_SPECIALS + 1), 0, shape, rank);
}

// Long lines take other algorithms than short ones.
static int32_t draw_length(scene *s) {
  return draw_below(s, 4) == 3 ? 1 + 19 * draw_below(s, 256) : draw_size(s);
}

static const syn_tensor *make_line(operands *all) {
  return make_data(all, LIST(draw_length(all->s)));
}

static const syn_tensor *make_any(operands *all) {
  scene *s = all->s;
  const int form = draw_below(s, 4);
  if (form == 0) return draw_tensor(s);
  return form == 1 ? make_line(all) : make_data(all, LIST(draw_size(s), draw_size(s)));
}

static syn_reduce_options draw_reduction(scene *s, list *axes) {
  *axes = draw_list(s, draw_below(s, 3), -1, 0);
  return (syn_reduce_options){draw_below(s, 4) ? axes->items : NULL, axes->count, draw_int(s, 0, 1),
                              draw_below(s, 2)};
}

syn_status call_evaluate(scene *s) {
  operands all = {s};
  const syn_tensor *a = make_any(&all);
  if (draw_below(s, 4) < 3)
    return RUN(syn_evaluate_unary((syn_unary_function)draw_int(s, 0, SYN_FUNCTION_IS_INF), a,
                                  draw_out(s)));
  return RUN(syn_evaluate_binary((syn_binary_function)draw_int(s, 0, SYN_FUNCTION_NEXTAFTER), a,
                                 draw_operand(s, &(number){0}), draw_out(s)));
}

syn_status call_searchsorted(scene *s) {
  operands all = {s};
  const int32_t length = draw_length(s);
  const syn_tensor *sorted = make(&all, RISING, 0, LIST(length)), *values = make_any(&all);
  const syn_tensor *sorter = draw_below(s, 4) ? NULL : make(&all, INDICES, length, LIST(length));
  return RUN(syn_searchsorted(sorted, values, draw_below(s, 2), sorter, draw_out(s)));
}

syn_status call_isin(scene *s) {
  operands all = {s};
  const syn_tensor *values = make_any(&all), *set = make_any(&all);
  return RUN(syn_isin(values, set, draw_out(s)));
}

syn_status call_factorize(scene *s) {
  operands all = {s};
  const syn_tensor *a = make_line(&all);
  return RUN(syn_factorize(a, draw_length(s), s->results, s->results + 1));
}

syn_status call_index(scene *s) {
  operands all = {s};
  const int32_t shape[] = {draw_size(s), draw_int(s, 1, 4), draw_size(s)}, picks = draw_size(s);
  const syn_tensor *a = draw_below(s, 4) ? make_data(&all, shape, 3) : draw_tensor(s), *indices[3];
  const list axes = draw_order(s, 3);
  const int32_t count = draw_rarely(s) ? draw_below(s, 5) - 1 : 1 + draw_below(s, 2);
  for (int i = 0; i < count; i++)
    indices[i] = make(&all, INDICES, shape[(uint32_t)axes.items[i] % 3],
                      (int32_t[]){draw_below(s, 4) ? picks : 1, 1}, draw_below(s, 3));
  const int32_t position = draw_int(s, 0, 1), use = draw_below(s, 3);
  if (use < 2)
    return RUN((use ? syn_index_places : syn_index_get)(a, indices, axes.items, count, position,
                                                        draw_out(s)));
  const syn_tensor *source = make_data(&all, &picks, draw_below(s, 2));
  return RUN(syn_index_put(a, indices, axes.items, count, position, source));
}

syn_status call_interp(scene *s) {
  operands all = {s};
  const int32_t points = draw_length(s);
  const syn_tensor *x = make_any(&all), *xp = make(&all, RISING, 0, LIST(points));
  const syn_tensor *fp = make_data(&all, LIST(points));
  const double end = draw_real(s);
  return RUN(syn_interp(x, xp, fp, draw_below(s, 2) ? &end : NULL, draw_below(s, 2) ? &end : NULL,
                        draw_out(s)));
}

syn_status call_correlate(scene *s) {
  operands all = {s};
  const syn_tensor *a = make_line(&all), *v = make_data(&all, LIST(draw_int(s, 1, 9)));
  return RUN(syn_correlate(a, v, draw_int(s, -2, 1), draw_int(s, 0, 9), draw_out(s)));
}

syn_status call_quantile(scene *s) {
  operands all = {s};
  list axes;
  const syn_reduce_options options = draw_reduction(s, &axes);
  const syn_tensor *a = make_any(&all);
  const syn_tensor *q = make(&all, SHARES, 0, (int32_t[]){draw_int(s, 0, 9)}, draw_below(s, 2));
  return RUN(syn_quantile(a, q, (syn_quantile_method)draw_int(s, 0, SYN_QUANTILE_NORMAL_UNBIASED),
                          draw_below(s, 2), draw_below(s, 4) ? &options : NULL, draw_out(s)));
}

syn_status call_partition(scene *s) {
  operands all = {s};
  const syn_tensor *a = make_any(&all);
  const syn_tensor *kth = make(&all, INDICES, a && a->rank ? a->shape[0] : 1,
                               (int32_t[]){draw_int(s, 0, 4)}, draw_below(s, 2));
  return RUN((draw_below(s, 2) ? syn_partition_at : syn_argpartition_at)(a, kth, draw_int(s, -1, 0),
                                                                         draw_out(s)));
}

syn_status call_nan_reduce(scene *s) {
  operands all = {s};
  list axes;
  const syn_reduce_options options = draw_reduction(s, &axes);
  const syn_tensor *a = make_any(&all);
  return RUN(syn_nan_reduce((syn_reduce_op)draw_int(s, 0, SYN_ARGMAX), a,
                            draw_below(s, 4) ? &options : NULL, draw_out(s)));
}

syn_status call_histogram_edges(scene *s) {
  operands all = {s};
  const syn_tensor *a = make_any(&all);
  const syn_tensor *range = draw_below(s, 2) ? make(&all, RISING, 0, LIST(2)) : NULL;
  return RUN(syn_histogram_edges(a, draw_size(s), range, draw_out(s)));
}

syn_status call_histogram(scene *s) {
  operands all = {s};
  const int32_t length = draw_length(s);
  const syn_tensor *x = make_data(&all, LIST(length)), *y = NULL, *y_edges = NULL;
  const syn_tensor *x_edges = make(&all, RISING, 0, LIST(draw_length(s)));
  if (draw_below(s, 3) == 2) {
    y = make_data(&all, LIST(length));
    y_edges = make(&all, RISING, 0, LIST(draw_size(s)));
  }
  const syn_tensor *weights = draw_below(s, 2) ? make_data(&all, LIST(length)) : NULL;
  return RUN(syn_histogram(x, x_edges, y, y_edges, weights, draw_out(s)));
}
