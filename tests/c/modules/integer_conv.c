// The convolution of bytes, against scalar sums.
#include "support/heap.h"
#include "support/tensors.h"

enum { BATCH = 2, FILTERS = 11, MOST_AXES = 3 };

typedef struct problem {
  int32_t axes, channels, sides[MOST_AXES];
  syn_sliding slidings[MOST_AXES];
  bool has_whole_rows;
} problem;

static const problem problems[] = {
    {1, 18, {30}, {{5, 1, 1, 2, 1}}, true},
    {1, 18, {30}, {{3, 2, 4, 0, 5}}},
    {2, 3, {6, 7}, {{2, 1, 2, 1, 0}, {3, 2, 1, 1, 1}}, true},
    {3, 2, {4, 3, 5}, {{2, 2, 1, 0, 1}, {3, 9, 1, 0, 0}, {2, 1, 2, 1, 1}}},
};

static int32_t whole(const syn_tensor *tensor, int32_t position) {
  return (int32_t)element(tensor, position).whole;
}

// Where in a channel's plane a tap of a window lies, or -1 in the padding.
static int32_t place_of(const problem *given, const int32_t *counts, int32_t window, int32_t tap) {
  int32_t place = 0;
  for (int32_t i = given->axes - 1, step = 1; i >= 0; step *= given->sides[i--]) {
    const syn_sliding along = given->slidings[i];
    const int32_t at =
        window % counts[i] * along.stride + tap % along.size * along.dilation - along.before;
    if (at < 0 || at >= given->sides[i]) return -1;
    place += at * step;
    window /= counts[i];
    tap /= along.size;
  }
  return place;
}

static void check_conv(const problem *given, syn_dtype dtype, layout order) {
  describe("problem %d, dtype %d, layout %d", (int)(given - problems), dtype, order);
  const int32_t channels = given->channels, *sides = given->sides;
  int32_t taps = 1;
  for (int i = 0; i < given->axes; i++) taps *= given->slidings[i].size;
  const int32_t joined = given->has_whole_rows ? given->slidings[given->axes - 1].size : 1;
  const int32_t shape[] = {BATCH, channels, sides[0], sides[1], sides[2]};
  const syn_tensor x = new_tensor(dtype, shape, 2 + given->axes, order, any_fraction);
  const syn_tensor w =
      new_tensor(dtype, LIST(taps / joined, joined * channels, FILTERS), order, any_fraction);
  const syn_tensor zero = new_tensor(dtype, LIST(1), ROW_MAJOR, any_fraction);
  const syn_tensor offsets = new_tensor(SYN_INT32, LIST(FILTERS), order, any_fraction);
  const syn_tensor scales = new_tensor(SYN_FP32, LIST(FILTERS), order, any_fraction);
  const syn_tensor bias = new_tensor(SYN_FP32, LIST(FILTERS), order, any_fraction);
  syn_tensor packed = {0}, sums = {0}, scaled = {0};
  CHECK_OK(syn_pack_integers(&w, NULL, &packed));
  CHECK_OK(syn_integer_conv(&x, &zero, &packed, given->slidings, NULL, NULL, NULL, &sums));
  CHECK_OK(
      syn_integer_conv(&x, &zero, &packed, given->slidings, &offsets, &scales, &bias, &scaled));
  const value *inputs = elements_of(&x), *weights = elements_of(&w);
  const int32_t plane = syn_size(&x) / BATCH / channels, centre = whole(&zero, 0);
  const int32_t windows = syn_size(&sums) / BATCH / FILTERS;
  for (int32_t i = 0; i < syn_size(&sums); i++) {
    const int32_t filter = i / windows % FILTERS, image = i / windows / FILTERS;
    int32_t sum = 0;
    for (int32_t k = 0; k < taps * channels; k++) {
      const int32_t place = place_of(given, sums.shape + 2, i % windows, k / channels);
      if (place < 0) continue;
      const int32_t code = (int32_t)inputs[(image * channels + k % channels) * plane + place].whole;
      sum += (code - centre) * (int32_t)weights[k * FILTERS + filter].whole;
    }
    CHECK(whole(&sums, i) == sum);
    const int32_t shifted = (int32_t)((uint32_t)sum + (uint32_t)whole(&offsets, filter));
    const float product = (float)shifted * (float)element(&scales, filter).real;
    CHECK(element(&scaled, i).real == product + (float)element(&bias, filter).real);
  }
  syn_release(&packed), syn_release(&sums), syn_release(&scaled);
  free_buffers();
}

static void check_faults(void) {
  const syn_tensor x = new_tensor(SYN_UINT8, LIST(1, 4, 9), ROW_MAJOR, any_fraction);
  const syn_tensor w = new_tensor(SYN_UINT8, LIST(3, 4, 2), ROW_MAJOR, any_fraction);
  const syn_tensor two = new_tensor(SYN_FP32, LIST(2), STRIDED, any_fraction);
  const syn_sliding fit = {3, 1, 1}, still = {3, 0, 1}, wide = {3, 1, 5}, other = {2, 1, 1};
  syn_tensor packed = {0}, y = {0};
  CHECK_OK(syn_pack_integers(&w, NULL, &packed));
  CHECK(syn_integer_conv(&two, NULL, &packed, &fit, NULL, NULL, NULL, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_integer_conv(&x, NULL, &packed, &still, NULL, NULL, NULL, &y) == SYN_ERROR_ARGUMENT);
  CHECK(syn_integer_conv(&x, NULL, &packed, &wide, NULL, NULL, NULL, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_integer_conv(&x, NULL, &packed, &other, NULL, NULL, NULL, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_integer_conv(&x, NULL, &packed, &fit, &two, NULL, NULL, &y) == SYN_ERROR_ARGUMENT);
  CHECK(syn_integer_conv(&x, NULL, &packed, &fit, NULL, NULL, &two, &y) == SYN_ERROR_ARGUMENT);
  for (long refused = 1, is_done = false; !is_done; refused++) {
    heap counts = {.refused = refused};
    use_heap(&counts);
    is_done = syn_integer_conv(&x, NULL, &packed, &fit, NULL, &two, &two, &y) == SYN_OK;
    syn_release(&y);
    use_heap(NULL);
    CHECK(!counts.blocks);
  }
  syn_release(&packed);
  free_buffers();
}

void test_modules_integer_conv(void) {
  EACH(problem, given, problems) {
    EACH_LAYOUT(order) check_conv(given, order % 2 ? SYN_INT8 : SYN_UINT8, order);
  }
  check_faults();
}
