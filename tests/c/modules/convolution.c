// Convolutions, pooling and their gradients against the formulas, on values whose sums are exact.
#include "kernels/gemm.h"
#include "support/tensors.h"
#include <math.h>
#include <stdlib.h>

typedef struct problem {
  int32_t batches, channels, filters; // the last two, of a group
  int32_t sides[2], window[2];
  syn_conv_options options;
} problem;

static const problem problems[] = {
    {5, 2, 3, {9, 14}, {3, 3}, {{1, 1}, {1, 1}, {1, 1}, 1}},
    {2, 1, 2, {8, 9}, {3, 2}, {{2, 3}, {3, 0}, {2, 1}, 3}},
    {1, 25, 131, {2, 4}, {2, 3}, {{1, 1}, {0, 0}, {1, 1}, 1}},
    {2, 3, 5, {1, 40}, {1, 5}, {{1, 4}, {0, 7}, {1, 6}, 2}},
    {1, 1, 1, {1, 31}, {1, 2}, {{1, 5}, {0, 0}, {1, 1}, 4}},
    {1, 2, 4, {1, 2}, {1, 1}, {{1, 9}, {0, 3}, {1, 1}, 1}},
    {2, 260, 1, {1, 530}, {1, 2}, {{1, 1}, {0, 1}, {1, 1}, 1}},
    {2, 2, 3, {1, 40}, {1, 8}, {{1, 4}, {0, 5}, {1, 1}, 2}},
    {2, 40, 1, {1, 1201}, {1, 4}, {{1, 4}, {0, 1}, {1, 1}, 1}},
    {0, 2, 2, {3, 3}, {2, 2}, {{1, 1}, {0, 0}, {1, 1}, 1}},
};

static double *zeros_like(const syn_tensor *tensor) {
  return calloc((size_t)syn_size(tensor) + 1, sizeof(double));
}

// Frees both.
static void check_values(syn_tensor *found, double *expected) {
  for (int32_t i = 0; i < syn_size(found); i++) CHECK(element(found, i).real == expected[i]);
  free(expected);
  syn_release(found);
}

// The place in its plane of a window's pixel, or -1 in the padding.
static int32_t pixel_of(const problem *p, const int32_t *counts, int32_t position, int32_t tap) {
  const syn_conv_options *o = &p->options;
  const int32_t row =
      position / counts[1] * o->stride[0] + tap / p->window[1] * o->dilation[0] - o->padding[0];
  const int32_t col =
      position % counts[1] * o->stride[1] + tap % p->window[1] * o->dilation[1] - o->padding[1];
  return row < 0 || row >= p->sides[0] || col < 0 || col >= p->sides[1] ? -1
                                                                        : row * p->sides[1] + col;
}

static syn_tensor as_signal(syn_tensor image) {
  image.shape[2] = image.shape[3], image.strides[2] = image.strides[3], image.rank = 3;
  return image;
}

static void check_conv(const problem *p, layout order) {
  const syn_conv_options *o = &p->options;
  describe("%d channels, %d filters, layout %d", p->channels, p->filters, order);
  int32_t counts[2], extra[2];
  for (int i = 0; i < 2; i++) {
    const int32_t room = p->sides[i] + 2 * o->padding[i] - o->dilation[i] * (p->window[i] - 1) - 1;
    counts[i] = room / o->stride[i] + 1, extra[i] = room % o->stride[i];
  }
  const int32_t filters = o->groups * p->filters, taps = p->window[0] * p->window[1];
  const syn_tensor x =
      new_tensor(SYN_FP32, LIST(p->batches, o->groups * p->channels, p->sides[0], p->sides[1]),
                 order, any_term);
  const syn_tensor w =
      new_tensor(SYN_FP16, LIST(filters, p->channels, p->window[0], p->window[1]), order, any_term);
  const syn_tensor g =
      new_tensor(SYN_FP32, LIST(p->batches, filters, counts[0], counts[1]), order, any_term);
  const value *pixels = elements_of(&x), *weights = elements_of(&w), *gradients = elements_of(&g);
  double *y = zeros_like(&g), *by_x = zeros_like(&x), *by_w = zeros_like(&w);
  for (int32_t at = 0; at < syn_size(&g); at++) {
    const int32_t plane = at / counts[0] / counts[1];
    for (int32_t k = 0; k < p->channels * taps; k++) {
      const int32_t pixel = pixel_of(p, counts, at % (counts[0] * counts[1]), k % taps);
      if (pixel < 0) continue;
      const int32_t i =
          (plane / p->filters * p->channels + k / taps) * p->sides[0] * p->sides[1] + pixel;
      const int32_t j = plane % filters * p->channels * taps + k;
      y[at] += pixels[i].real * weights[j].real;
      by_x[i] += gradients[at].real * weights[j].real;
      by_w[j] += gradients[at].real * pixels[i].real;
    }
  }
  syn_tensor found[3] = {0};
  if (p->sides[0] == 1) {
    const syn_tensor signals[] = {as_signal(x), as_signal(w), as_signal(g)};
    const syn_conv1d_options line = {o->stride[1], o->padding[1], o->dilation[1], o->groups};
    CHECK_OK(syn_conv1d(signals, signals + 1, NULL, &line, found));
    CHECK_OK(syn_conv_transpose1d(signals + 2, signals + 1, NULL, &line, extra[1], found + 1));
  } else {
    CHECK_OK(syn_conv2d(&x, &w, NULL, o, found));
    CHECK_OK(syn_conv_transpose2d(&g, &w, NULL, o, extra, found + 1));
  }
  CHECK_OK(syn_conv2d_weight_gradient(&x, &g, p->window, o, found + 2));
  CHECK(syn_size(found) == syn_size(&g) && syn_size(found + 1) == syn_size(&x));
  check_values(found, y);
  check_values(found + 1, by_x);
  check_values(found + 2, by_w);
  free_buffers();
}

static void check_pools(int32_t height, int32_t width, syn_pool_options o, layout order) {
  describe("%d by %d, layout %d", height, width, order);
  const problem p = {.sides = {height, width},
                     {o.size[0], o.size[1]},
                     {{o.stride[0], o.stride[1]}, {o.padding[0], o.padding[1]}, {1, 1}}};
  const syn_tensor x = new_tensor(SYN_FP32, LIST(2, 3, height, width), order, any_term);
  syn_tensor found[3] = {0};
  CHECK_OK(syn_max_pool2d(&x, &o, found));
  CHECK_OK(syn_avg_pool2d(&x, &o, found + 1));
  const int32_t *counts = found->shape + 2, area = counts[0] * counts[1],
                taps = o.size[0] * o.size[1];
  const syn_tensor g = new_tensor(SYN_FP32, LIST(2, 3, counts[0], counts[1]), order, any_term);
  CHECK_OK(syn_max_pool2d_gradient(&x, &g, &o, found + 2));
  CHECK(syn_max_pool2d_gradient(&x, &x, &o, &(syn_tensor){0}) == SYN_ERROR_SHAPE);
  double *tops = zeros_like(&g), *means = zeros_like(&g), *by_x = zeros_like(&x);
  for (int32_t at = 0; at < syn_size(&g); at++) {
    int32_t winner = 0;
    tops[at] = -INFINITY;
    for (int32_t tap = 0; tap < taps; tap++) {
      const int32_t pixel = pixel_of(&p, counts, at % area, tap),
                    i = at / area * height * width + pixel;
      if (pixel < 0) continue;
      const double level = element(&x, i).real;
      means[at] += level / taps;
      if (level > tops[at]) tops[at] = level, winner = i;
    }
    by_x[winner] += element(&g, at).real;
  }
  check_values(found, tops);
  check_values(found + 1, means);
  check_values(found + 2, by_x);
  free_buffers();
}

void test_modules_convolution(void) {
  EACH(problem, p, problems) {
    EACH_LAYOUT(order) {
      syn_use_tile_family((syn_tile_family)random_below(SYN_TILE_FAMILIES));
      if (p->sides[1] < 100 || order == ROW_MAJOR) check_conv(p, order);
    }
  }
  EACH_LAYOUT(order) {
    check_pools(4, 4, (syn_pool_options){{2, 2}, {2, 2}}, order);
    check_pools(5, 15, (syn_pool_options){{2, 2}, {2, 2}}, order);
    check_pools(7, 6, (syn_pool_options){{4, 2}, {2, 1}, {2, 1}}, order);
  }
}
