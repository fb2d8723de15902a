// The product with coded weights, against scalar sums.
#include "support/heap.h"
#include "support/tensors.h"

#include <math.h>

enum { OUTPUTS = 19 };

static double at(const syn_tensor *tensor, int32_t position) {
  return element(tensor, position).real;
}

static void check_product(int32_t tokens, int32_t depth, int32_t block, int32_t bits,
                          layout order) {
  describe("%d tokens of %d, blocks of %d, %d bits, layout %d", tokens, depth, block, bits, order);
  const int32_t blocks = (int32_t)syn_ceil_div(depth, block), bytes = blocks * block * bits / 8;
  const syn_tensor x = new_tensor(SYN_FP32, LIST(1, tokens, depth), order, any_fraction);
  const syn_tensor codes = new_tensor(SYN_UINT8, LIST(OUTPUTS, bytes), order, any_fraction);
  const syn_tensor scales = new_tensor(SYN_FP32, LIST(OUTPUTS, blocks), order, any_fraction);
  const syn_tensor zeros = new_tensor(SYN_FP32, LIST(OUTPUTS, blocks), order, any_fraction);
  syn_tensor y = {0};
  CHECK_OK(syn_coded_linear(&x, &codes, &scales, &zeros, bits, &y));
  CHECK(has_shape(&y, LIST(1, tokens, OUTPUTS)));
  const value *inputs = elements_of(&x), *words = elements_of(&codes);
  const value *factors = elements_of(&scales), *centres = elements_of(&zeros);
  for (int32_t i = 0; i < tokens * OUTPUTS; i++) {
    const int32_t row = i % OUTPUTS;
    double sum = 0, size = 0;
    for (int32_t k = 0; k < depth; k++) {
      const uint64_t word = words[row * bytes + k * bits / 8].whole;
      const double code = (double)(word >> (k * bits % 8) & ((1U << bits) - 1));
      const int32_t place = row * blocks + k / block;
      const double weight = (code - centres[place].real) * factors[place].real;
      sum += inputs[i / OUTPUTS * depth + k].real * weight;
      size += fabs(weight);
    }
    CHECK(fabs(at(&y, i) - sum) <= 0x1p-15 * size);
  }
  syn_release(&y);
  free_buffers();
}

static void check_faults(void) {
  const syn_tensor x = new_tensor(SYN_FP32, LIST(2, 64), STRIDED, any_fraction);
  const syn_tensor codes = new_tensor(SYN_UINT8, LIST(3, 32), STRIDED, any_fraction);
  const syn_tensor two = new_tensor(SYN_FP32, LIST(3, 2), ROW_MAJOR, any_fraction);
  const syn_tensor one = new_tensor(SYN_FP32, LIST(3, 1), ROW_MAJOR, any_fraction);
  syn_tensor y = {0};
  CHECK(syn_coded_linear(&x, &codes, &two, &two, 3, &y) == SYN_ERROR_ARGUMENT);
  CHECK(syn_coded_linear(&x, &x, &two, &two, 4, &y) == SYN_ERROR_DTYPE);
  CHECK(syn_coded_linear(&codes, &codes, &two, &two, 4, &y) == SYN_ERROR_DTYPE);
  CHECK(syn_coded_linear(&x, &codes, &two, &one, 4, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_coded_linear(&x, &codes, &two, &two, 8, &y) == SYN_ERROR_SHAPE);
  CHECK(syn_coded_linear(&x, &codes, &one, &one, 8, &y) == SYN_ERROR_SHAPE);
  for (long refused = 1, is_done = false; !is_done; refused++) {
    heap counts = {.refused = refused};
    use_heap(&counts);
    is_done = syn_coded_linear(&x, &codes, &two, &two, 4, &y) == SYN_OK;
    syn_release(&y);
    use_heap(NULL);
    CHECK(!counts.blocks);
  }
  free_buffers();
}

void test_modules_coded_linear(void) {
  for (int32_t bits = 4; bits <= 8; bits += 4) {
    for (int32_t tokens = 0; tokens < 12; tokens += 3) {
      EACH_LAYOUT(order) check_product(tokens, 70, 32, bits, order);
      check_product(tokens, 530, 128, bits, ROW_MAJOR);
    }
  }
  check_faults();
}
