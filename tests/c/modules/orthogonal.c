// QR and the SVD in guarded buffers, and with each allocation refused in turn.
#include "support/heap.h"
#include "support/tensors.h"

#include <math.h>

static double entry(const syn_tensor *t, int32_t row, int32_t col) {
  return element(t, row * t->shape[1] + col).real;
}

// `s` may be NULL.
static void check_product(const syn_tensor *a, const syn_tensor *left, const syn_tensor *s,
                          const syn_tensor *right) {
  const int32_t rows = a->shape[0], cols = a->shape[1], count = rows < cols ? rows : cols;
  const double bound = (rows + cols) * (a->dtype == SYN_FP32 ? 1e-6 : 2e-15);
  for (int probe = 0; probe < 40; probe++) {
    const int32_t i = random_below(rows), j = random_below(cols);
    double sum = 0;
    for (int32_t k = 0; k < count; k++)
      sum += entry(left, i, k) * (s ? element(s, k).real : 1) * entry(right, k, j);
    CHECK(fabs(sum - entry(a, i, j)) <= bound);
  }
}

static syn_status decompose(const syn_tensor *a, bool is_full) {
  syn_tensor results[7] = {0};
  syn_tensor *q = results, *r = q + 1, *u = q + 2, *s = q + 3, *vh = q + 4;
  syn_status status = syn_qr(a, is_full, q, r);
  if (status == SYN_OK) status = syn_svd(a, is_full, u, s, vh);
  if (status == SYN_OK) status = syn_qr_triangle(a, results + 5);
  if (status == SYN_OK) status = syn_svdvals(a, results + 6);
  if (status == SYN_OK) {
    check_product(a, q, NULL, r);
    check_product(a, q, NULL, results + 5);
    check_product(a, u, s, vh);
    check_product(a, u, results + 6, vh);
  }
  for (size_t i = 0; i < SYN_COUNT(results); i++) syn_release(results + i);
  return status;
}

static void check_refused_allocations(void) {
  const syn_tensor a = new_tensor(SYN_FP32, LIST(50, 9), TRANSPOSED, any_fraction);
  syn_status status = SYN_ERROR_MEMORY;
  for (long refused = 1; status != SYN_OK; refused++) {
    heap counts = {.refused = refused};
    use_heap(&counts);
    status = decompose(&a, true);
    use_heap(NULL);
    CHECK(status == SYN_OK || status == SYN_ERROR_MEMORY);
    CHECK(counts.blocks == 0);
  }
}

void test_modules_orthogonal(void) {
  static const int32_t shapes[][2] = {{1, 1}, {3, 5}, {7, 2}, {32, 32}, {9, 40}, {53, 50}};
  static const syn_dtype dtypes[] = {SYN_FP32, SYN_FP64};
  for (size_t i = 0; i < SYN_COUNT(shapes); i++) {
    EACH(syn_dtype, dtype, dtypes) {
      EACH_LAYOUT(order) {
        describe("%d x %d, dtype %d, layout %d", shapes[i][0], shapes[i][1], *dtype, order);
        const syn_tensor a = new_tensor(*dtype, shapes[i], 2, order, any_fraction);
        CHECK_OK(decompose(&a, order % 2));
        free_buffers();
      }
    }
  }
  check_refused_allocations();
  free_buffers();
}
