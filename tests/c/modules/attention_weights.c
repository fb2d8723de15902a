// Attention that also gives its weights, against a scalar softmax.
#include "support/tensors.h"

#include <math.h>

enum { HEADS = 2, DIM = 8 };

static void check_weights(int32_t queries, int32_t keys) {
  describe("%d queries, %d keys", queries, keys);
  const syn_tensor q = new_tensor(SYN_FP32, LIST(1, HEADS, queries, DIM), PADDED, any_fraction);
  const syn_tensor k = new_tensor(SYN_FP32, LIST(1, HEADS, keys, DIM), ROW_MAJOR, any_fraction);
  const syn_tensor mask = new_tensor(SYN_FP32, LIST(keys), ROW_MAJOR, any_fraction);
  const double scale = 3;
  syn_tensor y = {0}, plain = {0}, weights = {0};
  CHECK_OK(syn_attention_with_weights(&q, &k, &k, &mask, &scale, &y, &weights));
  CHECK_OK(syn_attention(&q, &k, &k, &mask, false, &scale, &plain));
  CHECK(has_shape(&weights, LIST(1, HEADS, queries, keys)));
  for (int32_t i = 0; i < HEADS * queries * DIM; i++)
    CHECK_VALUE(SYN_FP32, element(&y, i), element(&plain, i));
  const value *a = elements_of(&q), *b = elements_of(&k);
  value *powers = elements_of(&mask);
  for (int32_t row = 0; row < HEADS * queries; row++) {
    double total = 0;
    for (int32_t key = 0; key < keys; key++) {
      double score = 0;
      for (int32_t i = 0; i < DIM; i++)
        score += a[row * DIM + i].real * b[(row / queries * keys + key) * DIM + i].real;
      total += powers[key].real = exp(score * scale + element(&mask, key).real);
    }
    for (int32_t key = 0; key < keys; key++)
      CHECK(fabs(element(&weights, row * keys + key).real * total / powers[key].real - 1) < 2e-5);
  }
  syn_release(&y);
  syn_release(&plain);
  syn_release(&weights);
  const syn_tensor hollow = new_tensor(SYN_FP32, LIST(1, HEADS, keys, 0), ROW_MAJOR, any_fraction);
  CHECK(syn_attention_with_weights(&q, &k, &hollow, NULL, NULL, &y, &weights) == SYN_ERROR_SHAPE);
  free_buffers();
}

void test_modules_attention_weights(void) {
  check_weights(2, 13);
  check_weights(35, 170);
}
