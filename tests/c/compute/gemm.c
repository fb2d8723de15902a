// The parts of the product that matmul does not reach: alpha, beta, a bias and a strided C.
#include "compute/gemm.h"

#include "support/tensors.h"

static const int32_t sizes[][3] = {{1, 1, 1},     {2, 3, 4},   {1, 70, 37}, {3, 19, 13},
                                   {8, 33, 21},   {21, 9, 35}, {37, 21, 3}, {3, 0, 5},
                                   {13, 515, 17}, {22, 7, 259}};
static const double factors[][2] = {{1, 0}, {1, 1}, {-1, 1}, {2, -0.5}, {0.5, 0}};

static void check_product(syn_dtype dtype, const int32_t *size, const double *factor,
                          layout c_order) {
  const int32_t rows = size[0], depth = size[1], cols = size[2];
  describe("%s, %dx%dx%d, alpha %g, beta %g, layout %d", syn_dtype_name(dtype), rows, depth, cols,
           factor[0], factor[1], c_order);
  const syn_tensor a =
      new_tensor(dtype, LIST(rows, depth), (layout)random_below(LAYOUT_COUNT), any_term);
  const syn_tensor b =
      new_tensor(dtype, LIST(depth, cols), (layout)random_below(LAYOUT_COUNT), any_term);
  const syn_tensor c = new_tensor(dtype, LIST(rows, cols), c_order, any_term);
  const syn_tensor bias = new_tensor(SYN_FP32, LIST(1, cols), ROW_MAJOR, any_term);
  const bool has_bias = dtype == SYN_FP32 && random_below(2);
  const value *left = elements_of(&a), *right = elements_of(&b), *before = elements_of(&c);
  CHECK_OK(
      syn_gemm(&(syn_product){&a, &b, &c, dtype, factor[0], factor[1], has_bias ? &bias : NULL}));
  for (int32_t at = 0; at < rows * cols; at++) {
    double sum = 0;
    for (int32_t k = 0; k < depth; k++)
      sum += left[at / cols * depth + k].real * right[k * cols + at % cols].real;
    const double shift = has_bias ? element(&bias, at % cols).real : 0;
    CHECK(element(&c, at).real == factor[0] * sum + factor[1] * before[at].real + shift);
  }
  free_buffers();
}

void test_compute_gemm(void) {
  for (int family = 0; family < SYN_TILE_FAMILIES; family++) {
    syn_use_tile_family((syn_tile_family)family);
    for (size_t i = 0; i < SYN_COUNT(sizes); i++) {
      for (size_t j = 0; j < SYN_COUNT(factors); j++) {
        EACH_LAYOUT(order) {
          check_product(SYN_FP32, sizes[i], factors[j], order);
          check_product(SYN_FP64, sizes[i], factors[j], order);
        }
      }
    }
  }
}
