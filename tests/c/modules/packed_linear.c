// The product with packed weights, against scalar sums.
#include "support/heap.h"
#include "support/tensors.h"

#include <math.h>

static void check_product(int32_t tokens, int32_t inputs, int32_t outputs, layout order,
                          bool has_extras) {
  describe("%d tokens, %d inputs, %d outputs, layout %d", tokens, inputs, outputs, order);
  const syn_dtype stored_as = order == STRIDED ? SYN_FP16 : SYN_FP32;
  const syn_tensor x = new_tensor(SYN_FP32, LIST(1, tokens, inputs), order, any_fraction);
  const syn_tensor weight = new_tensor(stored_as, LIST(outputs, inputs), order, any_fraction);
  const syn_tensor bias = new_tensor(SYN_FP32, LIST(outputs), ROW_MAJOR, any_fraction);
  const syn_tensor residual = new_tensor(SYN_FP32, LIST(1, tokens, outputs), order, any_fraction);
  syn_tensor packed = {0}, y = {0};
  CHECK_OK(syn_pack_weight(&weight, &packed));
  CHECK_OK(has_extras
               ? syn_packed_linear(&x, &packed, outputs, &bias, SYN_ACTIVATION_RELU, &residual, &y)
               : syn_packed_linear(&x, &packed, outputs, NULL, SYN_ACTIVATION_NONE, NULL, &y));
  CHECK(has_shape(&y, LIST(1, tokens, outputs)));
  const value *a = elements_of(&x), *b = elements_of(&weight);
  for (int32_t i = 0; i < tokens * outputs; i++) {
    double sum = 0;
    for (int32_t k = 0; k < inputs; k++)
      sum += a[i / outputs * inputs + k].real * b[i % outputs * inputs + k].real;
    if (has_extras)
      sum = fmax(sum + element(&bias, i % outputs).real, 0) + element(&residual, i).real;
    CHECK(fabs(element(&y, i).real - sum) <= 0x1p-20 * (inputs + 2));
  }
  syn_release(&packed);
  syn_release(&y);
  free_buffers();
}

static void check_faults(void) {
  const syn_tensor x = new_tensor(SYN_FP32, LIST(2, 5), STRIDED, any_fraction);
  const syn_tensor weight = new_tensor(SYN_FP32, LIST(3, 5), ROW_MAJOR, any_fraction);
  const syn_tensor row = new_tensor(SYN_FP32, LIST(3), ROW_MAJOR, any_fraction);
  const syn_activation none = SYN_ACTIVATION_NONE;
  syn_tensor packed = {0}, y = {0};
  CHECK(syn_pack_weight(&row, &packed) == SYN_ERROR_SHAPE);
  CHECK_OK(syn_pack_weight(&weight, &packed));
  CHECK(syn_packed_linear(&x, &weight, 3, NULL, none, NULL, &y) == SYN_ERROR_ARGUMENT);
  CHECK(syn_packed_linear(&x, &packed, 17, NULL, none, NULL, &y) == SYN_ERROR_ARGUMENT);
  CHECK(syn_packed_linear(&row, &packed, 3, NULL, none, NULL, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_packed_linear(&x, &packed, 3, &x, none, NULL, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_packed_linear(&x, &packed, 3, NULL, none, &row, &y) == SYN_ERROR_SHAPE);
  for (long refused = 1, is_done = false; !is_done; refused++) {
    heap counts = {.refused = refused};
    use_heap(&counts);
    is_done = syn_packed_linear(&x, &packed, 3, &row, none, NULL, &y) == SYN_OK;
    syn_release(&y);
    use_heap(NULL);
    CHECK(!counts.blocks);
  }
  syn_release(&packed);
  free_buffers();
}

void test_modules_packed_linear(void) {
  static const int32_t counts[] = {0, 1, 2, 7, 16, 83};
  for (syn_tile_family family = SYN_TILES_X86; family <= SYN_TILES_X86_FUSED; family++) {
    syn_use_tile_family(family);
    EACH(int32_t, tokens, counts) {
      EACH_LAYOUT(order) check_product(*tokens, 9, 37, order, order % 2);
      check_product(*tokens, 515, *tokens < 16 ? 211 : 19, TRANSPOSED, true);
    }
  }
  check_faults();
}
