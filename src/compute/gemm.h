// The one matrix product, on batches of tensors of any strides and dtypes.
#pragma once

#include "kernels/gemm.h"
#include "kernels/map.h"
#include <synor/tensor.h>

// Up to this many rows, dot products with B's columns beat tiles.
#define SYN_FEW_ROWS 10
// Up to this many, reading B as it lies beats packing it.
#define SYN_STREAMED_ROWS 20

// The fp32 kernels of the tile family in use.
const syn_gemm_kernels *syn_float_kernels(void);

// A block of B to write as tiles of [depth][tile_bytes], with finite values in their padding.
typedef struct syn_b_block {
  const char *batch; // the address of this batch of `b`
  ptrdiff_t k, depth, col, cols;
  char *packed;
  ptrdiff_t tile_bytes, tile_step;
} syn_b_block;

// Makes a B that is stored nowhere, such as a convolution's patches. Embed it in its context.
typedef struct syn_b_maker {
  void (*make)(const struct syn_b_maker *maker, const syn_b_block *block);
} syn_b_maker;

// c[..., m, n] = activation(alpha a[..., m, k] b[..., k, n] + beta c + bias). All have rank 2 or
// more, the batches of the others broadcast to those of `c`, and `c` may overlap `a` and `b`.
// With a complex `dtype`, `c` is complex, and so is at least one of `a` and `b`.
typedef struct syn_product {
  const syn_tensor *a, *b, *c;
  syn_dtype dtype;    // of the products and sums
  double alpha, beta; // 1 and 0 for integers. With a beta of 0, `c` is not read
  // The rest are for fp32 sums, and may be NULL.
  const syn_tensor *bias; // fp32: adjacent along one of the last two axes, and 1 long on the other
  syn_map_kernel *activation;
  const syn_b_maker *b_maker; // `b` then gives only its batches, as matrices of 1 x 1
} syn_product;

// With a beta, it is not repeatable: a caller that may be run again must give it a `c` of its own.
syn_status syn_gemm(const syn_product *product);
