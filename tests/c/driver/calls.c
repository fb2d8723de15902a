#include "driver/calls.h"

// C leaves the order of arguments open, so each compiler reads a stream in a way of its own.
#define T draw_tensor(s)
#define OPERAND draw_operand(s, &(number){0})
#define NUMBER draw_number(s, &(number){0})
#define OUT draw_out(s)
#define RESULT s->results
#define DTYPE draw_dtype(s)
#define REAL draw_real(s)
#define INT(low, high) draw_int(s, low, high)
#define AXIS INT(-2, 1)
#define MAYBE(pointer) (draw_below(s, 4) < 3 ? (pointer) : NULL)
#define SHAPE given.shape.items, given.shape.count
#define OTHER_SHAPE given.other.items, given.other.count
#define SMALL given.small.items, given.small.count
#define AXES MAYBE(given.axes.items), given.axes.count
#define SCRATCH ((int32_t[SYN_MAX_RANK]){0})

typedef struct lists {
  list shape, other, small, axes;
} lists;

static lists draw_lists(scene *s) {
  lists given;
  given.shape = draw_shape(s);
  given.other = draw_shape(s);
  given.small = draw_list(s, draw_below(s, 3), 0, 2);
  given.axes = draw_list(s, draw_below(s, 3), -2, 1);
  return given;
}

static syn_status slice(scene *s) {
  syn_slice_spec specs[3];
  const int32_t count = draw_below(s, 4);
  for (int32_t i = 0; i < count; i++)
    specs[i] = (syn_slice_spec){(syn_slice_kind)INT(0, SYN_SLICE_NEW_AXIS), INT(-3, 3),
                                draw_below(s, 2) ? SYN_SLICE_OPEN : INT(-3, 3), INT(-2, 2)};
  return syn_slice(T, specs, count, RESULT);
}

static syn_status reduce(scene *s) {
  const lists given = draw_lists(s);
  const syn_reduce_options options = {AXES, INT(0, 1), draw_below(s, 2)};
  return syn_reduce((syn_reduce_op)INT(0, SYN_ARGMAX), T, MAYBE(&options), OUT);
}

static syn_status permute(scene *s) {
  const syn_tensor *a = T;
  const list order = draw_order(s, a ? a->rank : 0);
  return syn_permute(a, MAYBE(order.items), order.count, RESULT);
}

// Few shapes that are drawn at random have a tensor's size.
static syn_status reshape(scene *s) {
  const list shape = draw_below(s, 2) ? draw_shape(s) : (list){{-1}, 1};
  return syn_reshape(T, shape.items, shape.count, RESULT);
}

static syn_status pad(scene *s) {
  const list widths = draw_list(s, 2 * draw_below(s, 4), 0, 3);
  return syn_pad(T, widths.items, widths.count / 2, NUMBER, OUT);
}

static syn_status format_shape(scene *s) {
  const list shape = draw_shape(s);
  char text[SYN_SHAPE_TEXT];
  const size_t unused = (size_t)draw_below(s, SYN_SHAPE_TEXT + 1);
  return syn_shape_format(shape.items, shape.count, text + unused, SYN_SHAPE_TEXT - unused);
}

static syn_status compare_shapes(scene *s) {
  const lists given = draw_lists(s);
  if (syn_shape_is_compatible(SHAPE, OTHER_SHAPE))
    CHECK(syn_shape_can_broadcast(SHAPE, OTHER_SHAPE) && given.shape.count == given.other.count);
  CHECK(syn_shape_equal(SHAPE, OTHER_SHAPE) == syn_shape_equal(OTHER_SHAPE, SHAPE));
  return syn_shape_broadcast(SHAPE, OTHER_SHAPE, SCRATCH);
}

// Whether it ever allocates, a name, and the call.
#define CALLS(X)                                                                                   \
  X(1, wrap, call_wrap(s))                                                                         \
  X(1, from_layout, call_from_layout(s))                                                           \
  X(1, from_array, call_from_array(s))                                                             \
  X(1, from_bytes, call_from_bytes(s))                                                             \
  X(1, from_scalar, syn_from_scalar((int64_t[2]){INT(0, 1)}, DTYPE, DTYPE, RESULT))                \
  X(0, to_array, call_to_array(s))                                                                 \
  X(1, dlpack, call_dlpack(s))                                                                     \
  X(0, dim_order, syn_dim_order(T, SCRATCH))                                                       \
  X(1, resize, syn_resize(T, SHAPE))                                                               \
  X(1, allocate, syn_allocate(SHAPE, DTYPE, RESULT))                                               \
  X(0, describe, syn_describe(SHAPE, DTYPE, &(syn_tensor){0}))                                     \
  X(1, zeros, syn_zeros(SHAPE, DTYPE, RESULT))                                                     \
  X(1, ones, syn_ones(SHAPE, DTYPE, RESULT))                                                       \
  X(1, full, syn_full(SHAPE, NUMBER, DTYPE, RESULT))                                               \
  X(1, arange, syn_arange(NUMBER, NUMBER, NUMBER, DTYPE, RESULT))                                  \
  X(1, linspace, syn_linspace(REAL, REAL, draw_size(s), DTYPE, RESULT))                            \
  X(1, eye, syn_eye(draw_size(s), DTYPE, RESULT))                                                  \
  X(1, random, syn_random(&s->rng, SHAPE, DTYPE, RESULT))                                          \
  X(1, randn, syn_randn(&s->rng, SHAPE, DTYPE, RESULT))                                            \
  X(1, uniform, syn_uniform(&s->rng, SHAPE, NUMBER, NUMBER, DTYPE, RESULT))                        \
  X(1, normal, syn_normal(&s->rng, SHAPE, REAL, REAL, DTYPE, RESULT))                              \
  X(1, bernoulli, syn_bernoulli(&s->rng, SHAPE, REAL / 4, DTYPE, RESULT))                          \
  X(1, randperm, syn_randperm(&s->rng, draw_size(s), RESULT))                                      \
  X(1, multinomial, syn_multinomial(&s->rng, T, draw_size(s), RESULT))                             \
  X(0, slice, slice(s))                                                                            \
  X(0, permute, permute(s))                                                                        \
  X(0, transpose, syn_transpose(T, AXIS, AXIS, RESULT))                                            \
  X(1, reshape, reshape(s))                                                                        \
  X(0, reshape_view, syn_reshape_view(T, SHAPE, RESULT, &(bool){0}))                               \
  X(1, flatten, syn_flatten(T, RESULT))                                                            \
  X(0, squeeze, syn_squeeze(T, AXES, RESULT))                                                      \
  X(0, unsqueeze, syn_unsqueeze(T, AXIS, RESULT))                                                  \
  X(0, flip, syn_flip(T, AXES, RESULT))                                                            \
  X(0, expand, syn_expand(T, SHAPE, RESULT))                                                       \
  X(0, unfold, syn_unfold(T, AXIS, INT(0, 3), INT(1, 2), RESULT))                                  \
  X(0, split, syn_split(T, MAYBE(given.small.items), draw_below(s, RESULTS + 1), AXIS, RESULT))    \
  X(0, real_view, syn_real_view(T, RESULT))                                                        \
  X(0, imag_view, syn_imag_view(T, RESULT))                                                        \
  X(0, as_strided,                                                                                 \
    syn_as_strided(T, given.shape.items, given.axes.items, given.shape.count, INT(0, 4), RESULT))  \
  X(1, cast, syn_cast(T, DTYPE, OUT))                                                              \
  X(1, clone, syn_clone(T, OUT))                                                                   \
  X(1, contiguous, syn_contiguous(T, RESULT))                                                      \
  X(0, get, syn_get(T, SMALL, DTYPE, (uint64_t[2]){0}))                                            \
  X(0, set, syn_set(T, SMALL, DTYPE, (uint64_t[2]){1}))                                            \
  X(1, assign, syn_assign(T, OPERAND))                                                             \
  X(0, check_writable, syn_check_writable(T))                                                      \
  X(0, convert, syn_convert((uint64_t[2]){1}, DTYPE, (uint64_t[2]){0}, DTYPE, 1))                  \
  X(0, check_fits, syn_check_fits(&(double){REAL}, SYN_FP64, DTYPE, 1))                            \
  X(1, unary, syn_unary((syn_unary_op)INT(0, SYN_BITWISE_NOT), OPERAND, OUT))                      \
  X(1, binary, syn_binary((syn_binary_op)INT(0, SYN_SHIFT_RIGHT), OPERAND, OPERAND, OUT))          \
  X(1, clamp, syn_clamp(T, MAYBE(OPERAND), MAYBE(OPERAND), OUT))                                   \
  X(1, where, syn_where(OPERAND, OPERAND, OPERAND, OUT))                                           \
  X(1, masked_fill, syn_masked_fill(T, T, OPERAND, OUT))                                           \
  X(1, equals, syn_equals(T, T, &(bool){0}))                                                       \
  X(1, all_close, syn_all_close(T, T, REAL, REAL, &(bool){0}))                                     \
  X(1, reduce, reduce(s))                                                                          \
  X(1, matmul, syn_matmul(T, T, OUT))                                                              \
  X(1, cumsum, syn_cumsum(T, AXIS, OUT))                                                           \
  X(1, cumprod, syn_cumprod(T, AXIS, OUT))                                                         \
  X(1, cummin, syn_cummin(T, AXIS, OUT))                                                           \
  X(1, cummax, syn_cummax(T, AXIS, OUT))                                                           \
  X(1, sort, syn_sort(T, AXIS, OUT))                                                               \
  X(1, argsort, syn_argsort(T, AXIS, OUT))                                                         \
  X(1, topk, syn_topk(T, draw_size(s), AXIS, OUT, draw_below(s, 4) < 3 ? RESULT + 1 : T))          \
  X(1, sort_descending, syn_sort_descending(T, AXIS, OUT))                                         \
  X(1, argsort_descending, syn_argsort_descending(T, AXIS, OUT))                                   \
  X(1, bottomk, syn_bottomk(T, draw_size(s), AXIS, OUT, draw_below(s, 4) < 3 ? RESULT + 1 : T))    \
  X(1, cast_saturating, syn_cast_saturating(T, DTYPE, OUT))                                        \
  X(1, take, syn_take(T, T, AXIS, OUT))                                                            \
  X(1, resolve_places, syn_resolve_places(T, T, AXIS, OUT))                                        \
  X(1, resolve_indices, syn_resolve_indices(T, T, AXIS, OUT))                                      \
  X(1, index_add, syn_index_add(T, T, OPERAND, AXIS, OUT))                                         \
  X(1, gather, syn_gather(T, T, AXIS, OUT))                                                        \
  X(1, scatter, syn_scatter(T, T, OPERAND, AXIS, OUT))                                             \
  X(1, scatter_add, syn_scatter_add(T, T, OPERAND, AXIS, OUT))                                     \
  X(1, nonzero, syn_nonzero(T, OUT))                                                               \
  X(1, masked_select, syn_masked_select(T, T, OUT))                                                \
  X(1, bincount, syn_bincount(T, draw_size(s), OUT))                                               \
  X(1, concat, syn_concat((const syn_tensor *[]){T, T, T}, draw_below(s, 5) - 1, AXIS, OUT))       \
  X(1, stack, syn_stack((const syn_tensor *[]){T, T, T}, draw_below(s, 5) - 1, AXIS, OUT))         \
  X(1, tile, syn_tile(T, SMALL, OUT))                                                              \
  X(1, pad, pad(s))                                                                                \
  X(1, tril, syn_tril(T, INT(-2, 2), OUT))                                                         \
  X(1, triu, syn_triu(T, INT(-2, 2), OUT))                                                         \
  X(1, activate, syn_activate((syn_activation)INT(0, SYN_ACTIVATION_TANH), T, OUT))                \
  X(1, softmax, syn_softmax(T, AXIS, OUT))                                                         \
  X(1, log_softmax, syn_log_softmax(T, AXIS, OUT))                                                 \
  X(1, layer_norm, syn_layer_norm(T, MAYBE(T), MAYBE(T), REAL, OUT))                               \
  X(1, rms_norm, syn_rms_norm(T, MAYBE(T), REAL, OUT))                                             \
  X(1, batch_norm, syn_batch_norm(T, T, &s->slots[3], MAYBE(&s->slots[5]), NULL, REAL, OUT))       \
  X(1, rope, syn_rope(T, INT(0, 9), REAL, OUT))                                                    \
  X(1, linear, call_linear(s))                                                                     \
  X(1, attention, call_attention(s))                                                               \
  X(1, conv2d, call_conv2d(s))                                                                     \
  X(1, pool2d, call_pool2d(s))                                                                     \
  X(1, interpolate, call_interpolate(s))                                                           \
  X(1, cross_entropy, call_cross_entropy(s))                                                       \
  X(1, recur, call_recur(s))                                                                       \
  X(1, attention_backward, call_attention_backward(s))                                             \
  X(1, channel_norms, call_channel_norms(s))                                                       \
  X(1, norm_backward, call_norm_backward(s))                                                       \
  X(1, conv1d, call_conv1d(s))                                                                     \
  X(1, max_pool2d_gradient, call_max_pool2d_gradient(s))                                           \
  X(1, leaky_relu, syn_leaky_relu(T, REAL, OUT))                                                   \
  X(1, elu, syn_elu(T, REAL, OUT))                                                                 \
  X(1, softplus, syn_softplus(T, REAL, REAL, OUT))                                                 \
  X(1, hard_swish, syn_hard_swish(T, OUT))                                                         \
  X(1, quantized, call_quantized(s))                                                               \
  X(1, packed_linear, call_packed_linear(s))                                                       \
  X(1, quantize_dynamically, syn_quantize_dynamically(T, RESULT, RESULT + 1, RESULT + 2))          \
  X(1, integer_linear, call_integer_linear(s))                                                     \
  X(1, integer_conv, call_integer_conv(s))                                                         \
  X(1, coded_linear, call_coded_linear(s))                                                         \
  X(1, vocoder_conv, call_vocoder_conv(s))                                                         \
  X(1, evaluate, call_evaluate(s))                                                                 \
  X(1, searchsorted, call_searchsorted(s))                                                         \
  X(1, isin, call_isin(s))                                                                         \
  X(1, factorize, call_factorize(s))                                                               \
  X(1, index, call_index(s))                                                                       \
  X(1, interp, call_interp(s))                                                                     \
  X(1, correlate, call_correlate(s))                                                               \
  X(1, quantile, call_quantile(s))                                                                 \
  X(1, partition, call_partition(s))                                                               \
  X(1, nan_reduce, call_nan_reduce(s))                                                             \
  X(1, histogram_edges, call_histogram_edges(s))                                                   \
  X(1, histogram, call_histogram(s))                                                               \
  X(1, fft_plan, call_fft_plan(s))                                                                 \
  X(1, fft, call_fft(s))                                                                           \
  X(1, solve, call_solve(s))                                                                       \
  X(1, factors, call_factors(s))                                                                   \
  X(1, orthogonal, call_orthogonal(s))                                                             \
  X(1, eigen, call_eigen(s))                                                                       \
  X(1, complex, syn_complex(OPERAND, OPERAND, OUT))                                                \
  X(1, conjugate, syn_conjugate(T, OUT))                                                           \
  X(1, chain, syn_chain(OPERAND, OPERAND, OUT))                                                    \
  X(1, activation_slope,                                                                           \
    syn_activation_slope((syn_activation)INT(0, SYN_ACTIVATION_TANH), T, OUT))                     \
  X(0, shape_size, syn_shape_size(SHAPE, SCRATCH))                                                 \
  X(0, shape_format, format_shape(s))                                                              \
  X(0, shape_strides, syn_shape_strides(SHAPE, SCRATCH))                                           \
  X(0, shape_ravel, syn_shape_ravel(given.small.items, SHAPE, SCRATCH))                            \
  X(0, shape_unravel, syn_shape_unravel(INT(0, 9), SHAPE, SCRATCH))                                \
  X(0, shape_resolve, syn_shape_resolve(SHAPE, given.axes.items, given.axes.count, SCRATCH))       \
  X(0, shape_broadcast, compare_shapes(s))                                                         \
  X(0, shape_broadcast_index, syn_shape_broadcast_index(SMALL, SHAPE, SCRATCH))

#define DEFINE(allocates, name, expression)                                                        \
  static syn_status run_##name(scene *s) {                                                         \
    const lists given = draw_lists(s);                                                             \
    (void)given;                                                                                   \
    return expression;                                                                             \
  }
CALLS(DEFINE)

#define ROW(allocates, name, expression) {#name, run_##name, allocates},
const call calls[] = {CALLS(ROW)};
const int call_count = SYN_COUNT(calls);
