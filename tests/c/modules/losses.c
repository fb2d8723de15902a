// Cross-entropy and the activations with parameters, against scalar formulas.
#include "support/tensors.h"

#include <math.h>

enum { BATCH = 3, CLASSES = 7, PLACES = 2, ROWS = BATCH * PLACES, IGNORED = 2 };

static double at(const syn_tensor *tensor, int32_t position) {
  return element(tensor, position).real;
}

static bool is_near(double found, double wanted) {
  return fabs(found - wanted) < 1e-5 * (1 + fabs(wanted));
}

static value any_class(syn_dtype dtype) {
  (void)dtype;
  return small_value(random_below(CLASSES));
}

static value any_share(syn_dtype dtype) {
  return (value){.real = 0.1 + fabs(any_fraction(dtype).real)};
}

static int32_t place_of(int32_t row, int32_t c) {
  return (row / PLACES * CLASSES + c) * PLACES + row % PLACES;
}

static double share_of(const syn_tensor *targets, const syn_tensor *weight, double smoothing,
                       int32_t row, int32_t c) {
  const bool is_soft = targets->rank == 3;
  if (!is_soft && element(targets, row).whole == IGNORED) return 0;
  const double given =
      is_soft ? at(targets, place_of(row, c)) : element(targets, row).whole == (uint64_t)c;
  return (given * (1 - smoothing) + smoothing / (double)CLASSES) * (weight ? at(weight, c) : 1);
}

static void check_entropy(const syn_tensor *targets, const syn_tensor *weight, double smoothing,
                          layout order) {
  const syn_tensor logits = new_tensor(SYN_FP32, LIST(BATCH, CLASSES, PLACES), order, any_fraction);
  const syn_tensor g = new_tensor(SYN_FP32, LIST(BATCH, PLACES), order, any_fraction);
  syn_tensor softmax = {0}, each = {0}, mean = {0}, gradient = {0};
  CHECK_OK(syn_softmax(&logits, 1, &softmax));
  CHECK_OK(syn_cross_entropy(&logits, targets, weight, IGNORED, smoothing, SYN_LOSS_REDUCTION_NONE,
                             &each));
  CHECK_OK(syn_cross_entropy(&logits, targets, weight, IGNORED, smoothing, SYN_LOSS_REDUCTION_MEAN,
                             &mean));
  CHECK_OK(syn_cross_entropy_backward(&g, &softmax, targets, weight, IGNORED, smoothing,
                                      SYN_LOSS_REDUCTION_NONE, &gradient));
  double total = 0, divisor = 0;
  for (int32_t row = 0; row < ROWS; row++) {
    double powers = 0, shares = 0, loss = 0;
    for (int32_t c = 0; c < CLASSES; c++) {
      powers += exp(at(&logits, place_of(row, c)));
      shares += share_of(targets, weight, smoothing, row, c);
      divisor += targets->rank == 3 ? 1 / (double)CLASSES : share_of(targets, weight, 0, row, c);
    }
    for (int32_t c = 0; c < CLASSES; c++) {
      const double p = exp(at(&logits, place_of(row, c))) / powers;
      const double share = share_of(targets, weight, smoothing, row, c);
      loss -= share * log(p);
      CHECK(is_near(at(&gradient, place_of(row, c)), at(&g, row) * (p * shares - share)));
    }
    CHECK(is_near(at(&each, row), loss));
    total += loss;
  }
  CHECK(is_near(at(&mean, 0), total / divisor));
  syn_release(&softmax), syn_release(&each), syn_release(&mean), syn_release(&gradient);
}

static void check_entropy_refusals(void) {
  const syn_tensor logits = new_tensor(SYN_FP32, LIST(BATCH, 1), ROW_MAJOR, any_fraction);
  const syn_tensor floats = new_tensor(SYN_FP32, LIST(BATCH), ROW_MAJOR, any_fraction);
  const syn_tensor labels = {.base = (int32_t[]){0, 5, 0},
                             .dtype = SYN_INT32,
                             .rank = 1,
                             .shape = {BATCH},
                             .strides = {1}};
  const syn_loss_reduction sum = SYN_LOSS_REDUCTION_SUM;
  syn_tensor out = {0};
  CHECK(syn_cross_entropy(&logits, &labels, NULL, 0, 0, sum, &out) == SYN_ERROR_INDEX);
  CHECK(syn_cross_entropy(&logits, &floats, NULL, 5, 0, sum, &out) == SYN_ERROR_DTYPE);
  CHECK(syn_cross_entropy(&floats, &labels, NULL, 5, 0, sum, &out) == SYN_ERROR_SHAPE);
  CHECK(syn_cross_entropy(&logits, &labels, &floats, 5, 0, sum, &out) == SYN_ERROR_SHAPE);
  CHECK(syn_cross_entropy(&logits, &labels, NULL, 5, 2, sum, &out) == SYN_ERROR_ARGUMENT);
  CHECK(syn_cross_entropy_backward(&floats, &logits, &labels, NULL, 5, 0, sum, &out) ==
        SYN_ERROR_SHAPE);
}

static void check_rectifiers(layout order) {
  syn_tensor x = new_tensor(SYN_FP32, LIST(5, 131), order, any_fraction), found[4] = {0};
  CHECK_OK(syn_binary(SYN_MUL, &x, SYN_REAL(5), &x));
  CHECK_OK(syn_leaky_relu(&x, 0.25, &found[0]));
  CHECK_OK(syn_elu(&x, 2, &found[1]));
  CHECK_OK(syn_softplus(&x, 2, 3, &found[2]));
  CHECK_OK(syn_hard_swish(&x, &found[3]));
  for (int32_t i = 0; i < syn_size(&x); i++) {
    const double v = at(&x, i);
    CHECK(is_near(at(&found[0], i), v > 0 ? v : v / 4));
    CHECK(is_near(at(&found[1], i), v > 0 ? v : 2 * expm1(v)));
    CHECK(is_near(at(&found[2], i), 2 * v > 3 ? v : log1p(exp(2 * v)) / 2));
    CHECK(is_near(at(&found[3], i), v * fmin(fmax(v + 3, 0), 6) / 6));
  }
  for (int i = 0; i < 4; i++) syn_release(&found[i]);
}

void test_modules_losses(void) {
  EACH_LAYOUT(order) {
    const syn_tensor targets[] = {
        new_tensor(SYN_INT16, LIST(BATCH, PLACES), order, any_class),
        new_tensor(SYN_FP32, LIST(BATCH, CLASSES, PLACES), order, any_share)};
    const syn_tensor weight = new_tensor(SYN_FP32, LIST(CLASSES), ROW_MAJOR, any_share);
    EACH(syn_tensor, given, targets) {
      check_entropy(given, NULL, 0, order);
      check_entropy(given, &weight, 0.25, order);
    }
    check_rectifiers(order);
    free_buffers();
  }
  check_entropy_refusals();
  free_buffers();
}
