// Selection, histograms and the reductions that pass over NaNs, in guarded buffers.
#include "support/tensors.h"

#include <math.h>

enum { LINES = 3, BINS = 6 };

static bool is_nan(syn_dtype dtype, value v) { return syn_is_float(dtype) && isnan(v.real); }

static bool precedes(syn_dtype dtype, value a, value b) {
  return !is_nan(dtype, a) && (is_nan(dtype, b) || is_less(dtype, a, b));
}

static bool ties(syn_dtype dtype, value a, value b) {
  return !precedes(dtype, a, b) && !precedes(dtype, b, a);
}

static double real_of(const syn_tensor *a, int32_t at) {
  return converted(a->dtype, SYN_FP64, element(a, at)).real;
}

static void check_partition(const syn_tensor *a, const syn_tensor *sorted) {
  const int32_t length = a->shape[1];
  int32_t places[] = {random_below(length), random_below(length), -1 - random_below(length)};
  const syn_tensor kth = {NULL, places, 0, SYN_INT32, 0, 1, {3}, {1}};
  syn_tensor parted = {0}, indices = {0};
  CHECK_OK(syn_partition_at(a, &kth, 1, &parted));
  CHECK_OK(syn_argpartition_at(a, &kth, -1, &indices));
  for (int32_t at = 0; at < LINES * length; at++) {
    const int32_t i = at % length, first = at - i, index = (int32_t)element(&indices, at).whole;
    const value found[] = {element(&parted, at), element(a, first + index)};
    EACH(int32_t, place, places) {
      const int32_t k = (*place + length) % length;
      const value pivot = element(sorted, first + k);
      EACH(value, v, found) {
        CHECK(i > k || !precedes(a->dtype, pivot, *v));
        CHECK(i < k || !precedes(a->dtype, *v, pivot));
      }
    }
  }
  syn_release(&parted);
  syn_release(&indices);
}

static void check_known(const syn_tensor *a, const syn_tensor *sorted) {
  const int32_t length = a->shape[1];
  double shares[] = {1, 0.25};
  const syn_tensor q = {NULL, shares, 0, SYN_FP64, 0, 1, {2}, {1}};
  const syn_reduce_options along = {LIST(1)};
  syn_tensor picked = {0}, least = {0}, most = {0};
  CHECK_OK(syn_quantile(a, &q, SYN_QUANTILE_LOWER, true, &along, &picked));
  CHECK_OK(syn_nan_reduce(SYN_MIN, a, &along, &least));
  CHECK_OK(syn_nan_reduce(SYN_MAX, a, &along, &most));
  for (int32_t line = 0, first = 0; line < LINES; line++, first += length) {
    int32_t last = length - 1;
    while (last && is_nan(a->dtype, element(sorted, first + last))) last--;
    CHECK(ties(a->dtype, element(&least, line), element(sorted, first)));
    CHECK(ties(a->dtype, element(&most, line), element(sorted, first + last)));
    CHECK(ties(a->dtype, element(&picked, line), element(sorted, first + last)));
    CHECK(ties(a->dtype, element(&picked, LINES + line), element(sorted, first + last / 4)));
  }
  syn_release(&picked);
  syn_release(&least);
  syn_release(&most);
}

static void check_histogram(const syn_tensor *a) {
  double ends[] = {-3, 3};
  const syn_tensor range = {NULL, ends, 0, SYN_FP64, 0, 1, {2}, {1}};
  syn_tensor edges = {0}, counts = {0}, pairs = {0};
  CHECK_OK(syn_histogram_edges(a, BINS, &range, &edges));
  CHECK_OK(syn_histogram(a, &edges, NULL, NULL, NULL, &counts));
  CHECK_OK(syn_histogram(a, &edges, a, &edges, a, &pairs));
  int expected[BINS] = {0};
  for (int32_t at = 0; at < syn_size(a); at++) {
    const double x = real_of(a, at);
    if (x >= -3 && x <= 3) expected[x == 3 ? BINS - 1 : (int)floor(x) + 3]++;
  }
  for (int bin = 0; bin < BINS; bin++) {
    CHECK(real_of(&counts, bin) == expected[bin]);
    // Each weight is the value itself, and so has the sign of its bin.
    const double total = real_of(&pairs, bin * (BINS + 1));
    CHECK(bin < 3 ? total <= 0 : total >= 0);
  }
  syn_release(&edges);
  syn_release(&counts);
  syn_release(&pairs);
}

static void check_moments(double size) {
  double values[] = {size, NAN, 1.5 * size};
  const syn_tensor a = {NULL, values, 0, SYN_FP64, 0, 1, {3}, {1}};
  syn_tensor results[3] = {0};
  CHECK_OK(syn_nan_reduce(SYN_MEAN, &a, NULL, &results[0]));
  CHECK_OK(syn_nan_reduce(SYN_STD, &a, NULL, &results[1]));
  CHECK_OK(syn_quantile(&a, &(syn_tensor){.base = &(double){0.5}, .dtype = SYN_FP64},
                        SYN_QUANTILE_HAZEN, true, NULL, &results[2]));
  for (int i = 0; i < 3; i++) {
    CHECK(real_of(&results[i], 0) == (i == 1 ? 0.25 : 1.25) * size);
    syn_release(&results[i]);
  }
}

static value any_tie(syn_dtype dtype) { return stored(dtype, small_value(random_below(7))); }

void test_modules_statistics(void) {
  static const int32_t lengths[] = {1, 2, 15, 16, 17, 193, 385, 1031};
  value_source *const sources[] = {any_value, any_fraction, any_tie};
  EACH_DTYPE(dtype) {
    EACH(int32_t, length, lengths) {
      for (size_t i = 0; i < SYN_COUNT(sources); i++) {
        const layout order = random_below(2) ? ROW_MAJOR : (layout)random_below(LAYOUT_COUNT);
        describe("%s [%d,%d], layout %d", syn_dtype_name(dtype), LINES, *length, order);
        const syn_tensor a = new_tensor(dtype, LIST(LINES, *length), order, sources[i]);
        syn_tensor sorted = {0};
        CHECK_OK(syn_sort(&a, 1, &sorted));
        check_partition(&a, &sorted);
        check_known(&a, &sorted);
        check_histogram(&a);
        syn_release(&sorted);
        free_buffers();
      }
    }
  }
  describe("moments");
  check_moments(1);
  check_moments(0x1p1023);
  check_moments(0x1p-900);
}
