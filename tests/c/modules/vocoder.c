// Winograd's method on signals, against the plain sums.
#include "support/tensors.h"

#include <math.h>

typedef struct sizes {
  int32_t batch, channels, filters, length, taps, dilation;
} sizes;

static double plain_sum(const sizes *of, const value *x, const value *weight, int32_t position) {
  const int32_t filter = position / of->length % of->filters;
  const int32_t batch = position / of->length / of->filters;
  double sum = 0;
  for (int32_t channel = 0; channel < of->channels; channel++) {
    for (int32_t tap = 0; tap < of->taps; tap++) {
      const int32_t at = position % of->length + (tap - of->taps / 2) * of->dilation;
      if (at < 0 || at >= of->length) continue;
      const double sample = x[(batch * of->channels + channel) * of->length + at].real;
      sum += (sample < 0 ? sample / 4 : sample) *
             weight[(filter * of->channels + channel) * of->taps + tap].real;
    }
  }
  return sum;
}

static syn_tensor any_tensor(const int32_t *shape, int32_t rank) {
  return new_tensor(SYN_FP32, shape, rank, (layout)random_below(LAYOUT_COUNT), any_fraction);
}

static void check_sums(const sizes *of, bool has_extras) {
  describe("%d taps, %d apart, on %d", of->taps, of->dilation, of->length);
  const syn_tensor x = any_tensor(LIST(of->batch, of->channels, of->length));
  const syn_tensor weight = any_tensor(LIST(of->filters, of->channels, of->taps));
  const syn_tensor bias = new_tensor(SYN_FP32, LIST(of->filters), ROW_MAJOR, any_fraction);
  const syn_tensor residual = any_tensor(LIST(of->batch, of->filters, of->length));
  syn_tensor y = {0}, is_finite = {0};
  CHECK_OK(syn_vocoder_conv(&x, &weight, has_extras ? &bias : NULL, has_extras ? &residual : NULL,
                            of->dilation, 0.25, &y, &is_finite));
  CHECK(has_shape(&y, residual.shape, 3) && element(&is_finite, 0).whole);
  const value *samples = elements_of(&x), *weights = elements_of(&weight);
  for (int32_t i = 0; i < syn_size(&y); i++) {
    const double extra =
        element(&bias, i / of->length % of->filters).real + element(&residual, i).real;
    CHECK(fabs(element(&y, i).real - plain_sum(of, samples, weights, i) - has_extras * extra) <
          1e-4);
  }
  syn_release(&y), syn_release(&is_finite);
  free_buffers();
}

static void check_faults(void) {
  const syn_tensor x = new_tensor(SYN_FP32, LIST(1, 4, 9), ROW_MAJOR, any_fraction);
  const syn_tensor weight = any_tensor(LIST(2, 4, 3)), even = any_tensor(LIST(2, 4, 4));
  const syn_tensor wide = new_tensor(SYN_FP64, LIST(2), ROW_MAJOR, any_fraction);
  syn_tensor y = {0}, flag = {0};
  CHECK(syn_vocoder_conv(&x, &weight, &wide, NULL, 1, 1, &y, &flag) == SYN_ERROR_DTYPE);
  CHECK(syn_vocoder_conv(&x, &weight, NULL, NULL, 65, 1, &y, &flag) == SYN_ERROR_ARGUMENT);
  CHECK(syn_vocoder_conv(&x, &even, NULL, NULL, 1, 1, &y, &flag) == SYN_ERROR_SHAPE);
  CHECK(syn_vocoder_conv(&x, &weight, &x, NULL, 1, 1, &y, &flag) == SYN_ERROR_SHAPE);
  CHECK(syn_vocoder_conv(&x, &weight, NULL, &x, 1, 1, &y, &flag) == SYN_ERROR_SHAPE);
  ((float *)syn_data(&x))[7] = NAN;
  CHECK_OK(syn_vocoder_conv(&x, &weight, NULL, NULL, 1, 1, &y, &flag));
  CHECK(!element(&flag, 0).whole);
  syn_release(&y), syn_release(&flag);
  free_buffers();
}

void test_modules_vocoder(void) {
  static const sizes cases[] = {
      {1, 4, 1, 1, 3, 1},    {2, 4, 7, 37, 5, 2},    {1, 4, 2, 1601, 3, 1}, {1, 8, 3, 150, 7, 3},
      {1, 68, 6, 23, 9, 1},  {1, 4, 2, 1400, 7, 64}, {1, 48, 2, 41, 11, 5}, {1, 4, 2, 90, 15, 1},
      {1, 4, 2, 70, 13, 33}, {0, 4, 2, 5, 3, 1},
  };
  for (size_t i = 0; i < SYN_COUNT(cases); i++) check_sums(&cases[i], i % 3 != 2);
  check_faults();
}
