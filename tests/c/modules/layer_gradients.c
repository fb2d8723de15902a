// The norms and attention against scalar formulas, and their gradients against differences of
// those.
#include "support/heap.h"
#include "support/tensors.h"

#include <math.h>

enum { INPUTS = 4, PROBES = 6 };

// Element `at` of the result, from the inputs' elements.
typedef double formula(const void *layer, value *const inputs[INPUTS], int32_t at);

typedef struct problem {
  formula *result;
  const void *layer;
  syn_tensor gradient;
  value *inputs[INPUTS];
} problem;

static double loss_of(const problem *p) {
  double sum = 0;
  for (int32_t at = 0; at < syn_size(&p->gradient); at++)
    sum += element(&p->gradient, at).real * p->result(p->layer, p->inputs, at);
  return sum;
}

static void check_gradient(const problem *p, int input, syn_tensor *found) {
  const double step = 1e-6;
  for (int probe = 0; probe < PROBES && syn_size(found); probe++) {
    const int32_t at = random_below(syn_size(found));
    double *x = &p->inputs[input][at].real;
    *x += step;
    const double above = loss_of(p);
    *x -= 2 * step;
    CHECK(fabs(element(found, at).real - (above - loss_of(p)) / (2 * step)) < 1e-4);
    *x += step;
  }
  syn_release(found);
}

typedef struct norm {
  syn_norm kind;
  int32_t shape[3], groups;
} norm;

#define EPS 0.01

static bool is_along_rows(const norm *n) { return n->kind <= SYN_NORM_RMS; }

static double normalised(const void *layer, value *const inputs[INPUTS], int32_t at) {
  const norm *n = layer;
  const int32_t length = n->shape[2], channel = at / length % n->shape[1];
  const bool is_batch = n->kind == SYN_NORM_BATCH;
  const int32_t run = n->kind == SYN_NORM_GROUP ? n->shape[1] / n->groups * length : length;
  const int32_t count = is_batch ? n->shape[0] * length : run;
  double mean = 0, square = 0;
  for (int32_t i = 0; i < count; i++) {
    const double x = inputs[0][is_batch ? (i / length * n->shape[1] + channel) * length + i % length
                                        : at - at % run + i]
                         .real;
    mean += n->kind == SYN_NORM_RMS ? 0 : x / count;
    square += x * x / count;
  }
  const int32_t own = is_along_rows(n) ? at % length : channel;
  return (inputs[0][at].real - mean) / sqrt(square - mean * mean + EPS) * inputs[1][own].real +
         inputs[2][own].real;
}

static syn_status forward(const norm *n, const syn_tensor *t, syn_tensor outs[3]) {
  if (n->kind == SYN_NORM_GROUP) return syn_group_norm(t, n->groups, t + 1, t + 2, EPS, outs);
  return syn_batch_norm_training(t, t + 2, NULL, t + 1, t + 2, 0.25, EPS, outs, outs + 1, outs + 2);
}

static void release_all(syn_tensor *tensors, int count) {
  for (int i = 0; i < count; i++) syn_release(tensors + i);
}

// Runs `call`, which fills `outs`, with each of its allocations refused in turn.
#define CHECK_REFUSED_ALLOCATIONS(call)                                                            \
  for (heap counts = {.refused = 1}; counts.refused;) {                                            \
    syn_tensor outs[INPUTS] = {0};                                                                 \
    use_heap(&counts);                                                                             \
    const syn_status status = call;                                                                \
    release_all(outs, INPUTS);                                                                     \
    use_heap(NULL);                                                                                \
    CHECK(counts.blocks == 0 && (status == SYN_OK || status == SYN_ERROR_MEMORY));                 \
    counts = (heap){.refused = status == SYN_OK ? 0 : counts.refused + 1};                         \
  }

static void check_norm(const norm *n, layout order) {
  describe("norm %d of [%d,%d,%d]", (int)n->kind, n->shape[0], n->shape[1], n->shape[2]);
  const int32_t *channels = &n->shape[is_along_rows(n) ? 2 : 1];
  const syn_tensor t[] = {new_tensor(SYN_FP32, n->shape, 3, order, any_fraction),
                          new_tensor(SYN_FP16, channels, 1, STRIDED, any_fraction),
                          new_tensor(SYN_FP32, channels, 1, ROW_MAJOR, any_fraction)};
  const problem p = {normalised,
                     n,
                     new_tensor(SYN_FP32, n->shape, 3, order, any_fraction),
                     {elements_of(t), elements_of(t + 1), elements_of(t + 2)}};
  syn_tensor by[3] = {0}, results[3] = {0};
  if (!is_along_rows(n)) {
    CHECK_OK(forward(n, t, results));
    for (int32_t at = 0; at < syn_size(t); at++)
      CHECK(fabs(element(results, at).real - normalised(n, p.inputs, at)) < 1e-5);
    release_all(results, 3);
    CHECK_REFUSED_ALLOCATIONS(forward(n, t, outs))
  }
  CHECK_OK(syn_norm_backward(n->kind, &p.gradient, t, t + 1, n->groups, EPS, by, by + 1, by + 2));
  for (int i = 0; i < 3; i++) check_gradient(&p, i, by + i);
  CHECK_REFUSED_ALLOCATIONS(
      syn_norm_backward(n->kind, &p.gradient, t, NULL, n->groups, EPS, outs, outs + 1, outs + 2))
  free_buffers();
}

typedef struct heads {
  int32_t q[4], k[4], mask[4];
  syn_dtype mask_dtype;
  bool is_causal;
} heads;

static double attended(const void *layer, value *const inputs[INPUTS], int32_t at) {
  const heads *h = layer;
  const int32_t dims = h->q[3], keys = h->k[2], row = at / dims, query = row % h->q[2];
  const int32_t head = row / h->q[2] % h->q[1], batch = row / h->q[2] / h->q[1];
  const int32_t first = (batch % h->k[0] * h->k[1] + head / (h->q[1] / h->k[1])) * keys;
  const int32_t mask_row =
      (batch % h->mask[0] * h->mask[1] + head % h->mask[1]) * h->mask[2] + query % h->mask[2];
  double sum = 0, total = 0;
  for (int32_t key = 0; key < keys && (!h->is_causal || key <= query + keys - h->q[2]); key++) {
    const value mask = inputs[3][mask_row * keys + key];
    if (h->mask_dtype == SYN_BOOL && !mask.whole) continue;
    double score = h->mask_dtype == SYN_BOOL ? 0 : mask.real;
    for (int32_t i = 0; i < dims; i++)
      score +=
          inputs[0][row * dims + i].real * inputs[1][(first + key) * dims + i].real / sqrt(dims);
    total += exp(score);
    sum += exp(score) * inputs[2][(first + key) * dims + at % dims].real;
  }
  return total > 0 ? sum / total : 0;
}

static syn_status attend_back(const problem *p, const syn_tensor *t, syn_tensor by[INPUTS]) {
  const heads *h = p->layer;
  return syn_attention_backward(&p->gradient, t, t + 1, t + 2, t + 3, h->is_causal, NULL, by,
                                by + 1, by + 2, h->mask_dtype == SYN_BOOL ? NULL : by + 3);
}

static void check_attention(const heads *h, layout order) {
  describe("attention of %d queries to %d keys", h->q[2], h->k[2]);
  const syn_tensor t[] = {new_tensor(SYN_FP32, h->q, 4, order, any_fraction),
                          new_tensor(SYN_BF16, h->k, 4, order, any_fraction),
                          new_tensor(SYN_FP32, h->k, 4, order, any_fraction),
                          new_tensor(h->mask_dtype, h->mask, 4, order, any_fraction)};
  const problem p = {attended,
                     h,
                     new_tensor(SYN_FP32, h->q, 4, order, any_fraction),
                     {elements_of(t), elements_of(t + 1), elements_of(t + 2), elements_of(t + 3)}};
  syn_tensor by[INPUTS] = {0};
  CHECK_OK(attend_back(&p, t, by));
  for (int i = 0; i < (h->mask_dtype == SYN_BOOL ? 3 : 4); i++) check_gradient(&p, i, by + i);
  CHECK_REFUSED_ALLOCATIONS(attend_back(&p, t, outs))
  free_buffers();
}

static void check_refusals(void) {
  const syn_tensor x = new_tensor(SYN_FP32, LIST(1, 2, 3, 4), ROW_MAJOR, any_fraction),
                   lone = new_tensor(SYN_FP32, LIST(1, 2), ROW_MAJOR, any_fraction);
  syn_tensor a = {0}, b = {0}, c = {0}, d = {0};
  CHECK(syn_group_norm(&x, 3, NULL, NULL, 0, &a) == SYN_ERROR_ARGUMENT);
  CHECK(syn_batch_norm_training(&x, NULL, NULL, NULL, NULL, 2, 0, &a, &b, &c) ==
        SYN_ERROR_ARGUMENT);
  CHECK(syn_batch_norm_training(&lone, NULL, NULL, NULL, NULL, 1, 0, &a, &b, &c) ==
        SYN_ERROR_SHAPE);
  CHECK(syn_norm_backward((syn_norm)4, &x, &x, NULL, 1, 0, &a, &b, &c) == SYN_ERROR_ARGUMENT);
  CHECK(syn_norm_backward(SYN_NORM_RMS, &lone, &x, NULL, 1, 0, &a, &b, &c) == SYN_ERROR_SHAPE);
  CHECK(syn_norm_backward(SYN_NORM_RMS, &x, &x, &lone, 1, 0, &a, &b, &c) == SYN_ERROR_SHAPE);
  CHECK(syn_attention_backward(&x, &x, &x, &x, NULL, false, NULL, &a, &b, &c, &d) ==
        SYN_ERROR_ARGUMENT);
  free_buffers();
}

void test_modules_layer_gradients(void) {
  static const norm norms[] = {{SYN_NORM_LAYER, {5, 7, 5}},     {SYN_NORM_RMS, {1, 2, 19}},
                               {SYN_NORM_LAYER, {0, 2, 3}},     {SYN_NORM_GROUP, {2, 4, 3}, 2},
                               {SYN_NORM_GROUP, {2, 4, 17}, 2}, {SYN_NORM_GROUP, {0, 2, 3}, 1},
                               {SYN_NORM_BATCH, {4, 5, 2}},     {SYN_NORM_BATCH, {2, 3, 18}},
                               {SYN_NORM_BATCH, {0, 2, 3}}};
  static const heads attentions[] = {
      {{2, 4, 3, 3}, {1, 2, 5, 3}, {2, 4, 3, 5}, SYN_FP32, false},
      {{2, 2, 3, 2}, {2, 2, 4, 2}, {1, 1, 1, 4}, SYN_FP16, true},
      {{1, 1, 66, 2}, {1, 1, 33, 2}, {1, 1, 66, 33}, SYN_BOOL, true},
      {{1, 1, 2, 3}, {1, 1, 131, 3}, {1, 1, 1, 131}, SYN_BOOL, false},
      {{1, 1, 2, 3}, {1, 1, 0, 3}, {1, 1, 1, 0}, SYN_FP32, false}};
  static const layout orders[] = {ROW_MAJOR, REVERSED};
  EACH(layout, order, orders) {
    EACH(norm, n, norms) check_norm(n, *order);
    EACH(heads, h, attentions) check_attention(h, *order);
  }
  check_refusals();
}
