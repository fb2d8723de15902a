// Winograd's convolution against the formula, on values whose sums are exact in any order.
#include "modules/nn/compute/conv.h"

#include "kernels/gemm.h"
#include "support/tensors.h"
#include <math.h>

typedef struct problem {
  int32_t batches, groups, channels, filters, height, width, padding[2];
} problem;

static const problem problems[] = {
    {1, 1, 16, 7, 8, 8, {1, 1}},  {2, 2, 21, 6, 11, 15, {0, 2}},  {1, 1, 131, 3, 11, 12, {1, 0}},
    {15, 1, 18, 9, 1, 1, {1, 1}}, {16, 1, 65, 163, 3, 3, {0, 0}},
};

static double formula(const problem *p, const value *x, const value *weight, int32_t image,
                      int32_t filter, int32_t row, int32_t col) {
  const int32_t first = (image * p->groups + filter / p->filters) * p->channels;
  double sum = 0;
  for (int32_t tap = 0; tap < 9 * p->channels; tap++) {
    const int32_t i = row + tap / 3 % 3 - p->padding[0], j = col + tap % 3 - p->padding[1];
    const bool is_inside = i >= 0 && i < p->height && j >= 0 && j < p->width;
    const double pixel = is_inside ? x[((first + tap / 9) * p->height + i) * p->width + j].real : 0;
    sum += pixel * weight[filter * 9 * p->channels + tap].real;
  }
  return sum;
}

static void check_conv(const problem *p, layout order, syn_dtype dtype, bool has_infinity) {
  describe("%d channels, layout %d, %s, infinity %d", p->channels, order, syn_dtype_name(dtype),
           has_infinity);
  const int32_t filters = p->groups * p->filters;
  const syn_tensor x = new_tensor(
      SYN_FP32, LIST(p->batches, p->groups * p->channels, p->height, p->width), order, any_term);
  const syn_tensor weight = new_tensor(dtype, LIST(filters, p->channels, 3, 3), order, any_term);
  const syn_tensor bias = new_tensor(SYN_FP32, LIST(filters), ROW_MAJOR, any_term);
  if (has_infinity) *(float *)syn_data(&x) = INFINITY;
  const syn_conv_options options = {{1, 1}, {p->padding[0], p->padding[1]}, {1, 1}, p->groups};
  syn_tensor out = {0};
  CHECK_OK(syn_conv2d(&x, &weight, &bias, &options, &out));
  CHECK(syn_suits_winograd(&(syn_conv_call){&x, &weight, NULL, &options, &out}));
  const value *pixels = elements_of(&x), *weights = elements_of(&weight);
  const int32_t rows = out.shape[2], cols = out.shape[3];
  for (int32_t at = 0; at < syn_size(&out); at++) {
    const int32_t plane = at / cols / rows, filter = plane % filters;
    const double got = element(&out, at).real;
    const double want =
        formula(p, pixels, weights, plane / filters, filter, at / cols % rows, at % cols) +
        element(&bias, filter).real;
    CHECK(got == want || (isnan(got) && isnan(want)));
  }
  syn_release(&out);
  free_buffers();
}

void test_compute_winograd(void) {
  for (int family = 0; family < SYN_TILE_FAMILIES; family++) {
    syn_use_tile_family((syn_tile_family)family);
    EACH(problem, p, problems) {
      EACH_LAYOUT(order) {
        check_conv(p, order, random_below(2) ? SYN_FP32 : SYN_FP16, order == PADDED);
      }
    }
  }
}
