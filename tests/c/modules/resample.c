// Resizing: every filter keeps a constant, and its gradient is its transpose.
#include "support/tensors.h"

#include <math.h>

static double dot(const syn_tensor *a, const syn_tensor *b) {
  double total = 0;
  for (int32_t i = 0; i < syn_size(a); i++) total += element(a, i).real * element(b, i).real;
  return total;
}

static void check_filter(syn_resampling mode, bool antialias, bool aligns, const int32_t *size) {
  const layout order = (layout)random_below(LAYOUT_COUNT);
  syn_tensor x = new_tensor(SYN_FP32, LIST(1, 2, 5, 19), order, any_fraction);
  const syn_tensor g = new_tensor(SYN_FP32, LIST(1, 2, size[0], size[1]), order, any_fraction);
  syn_tensor resized = {0}, gradient = {0};
  CHECK_OK(syn_resample(&x, size[0], size[1], mode, antialias, aligns, &resized));
  CHECK_OK(syn_interpolate_backward(&g, 5, 19, mode, antialias, aligns, &gradient));
  CHECK(fabs(dot(&resized, &g) - dot(&x, &gradient)) < 1e-4);
  CHECK_OK(syn_assign(&x, SYN_REAL(3)));
  CHECK_OK(syn_resample(&x, size[0], size[1], mode, antialias, aligns, &resized));
  for (int32_t i = 0; i < syn_size(&resized); i++)
    CHECK(fabs(element(&resized, i).real - 3) < 1e-5);
  syn_release(&resized), syn_release(&gradient);
  free_buffers();
}

// Halfway between pixels, Keys's cubic of -0.75 has the weights -3/32 and 19/32.
static void check_cubic(void) {
  const syn_tensor x = {.base = (float[]){0, 32, 0, 0},
                        .dtype = SYN_FP32,
                        .rank = 4,
                        .shape = {1, 1, 1, 4},
                        .strides = {4, 4, 4, 1}};
  syn_tensor out = {0};
  CHECK(syn_resample(&x, 1, 2, SYN_RESAMPLING_NEAREST, true, false, &out) == SYN_ERROR_ARGUMENT);
  CHECK(syn_interpolate(&x, 0, 2, SYN_RESAMPLING_BICUBIC, &out) == SYN_ERROR_ARGUMENT);
  CHECK_OK(syn_interpolate(&x, 1, 2, SYN_RESAMPLING_BICUBIC, &out));
  CHECK(element(&out, 0).real == 19 && element(&out, 1).real == -3);
  syn_release(&out);
}

void test_modules_resample(void) {
  static const int32_t sizes[][2] = {{1, 1}, {2, 21}, {18, 7}, {5, 19}, {5, 4}};
  for (size_t i = 0; i < SYN_COUNT(sizes); i++) {
    check_filter(SYN_RESAMPLING_NEAREST, false, false, sizes[i]);
    for (int how = 0; how < 8; how++)
      check_filter(how & 4 ? SYN_RESAMPLING_BICUBIC : SYN_RESAMPLING_BILINEAR, how & 2, how & 1,
                   sizes[i]);
  }
  check_cubic();
}
