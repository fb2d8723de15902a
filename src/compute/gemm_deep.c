#include "compute/gemm_deep.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/copy.h"
#include "compute/map.h"
#include "compute/reduce.h"
#include "compute/temporary.h"
#include "kernels/arithmetic.h"
#include "layout/strides.h"

enum { PIECE = 1024, SHALLOW = 8192, MOST_PARTIAL_SUMS = 65536 };

// Tiles and dot products add long blocks of k. The kernels for few rows of strided columns do not.
static int32_t safe_depth(const syn_product *p) {
  const int32_t *sizes = p->c->shape + p->c->rank - 2;
  const bool is_of_dots = p->a->strides[p->a->rank - 1] == 1 && p->b->strides[p->b->rank - 2] == 1;
  return is_of_dots || syn_min(sizes[0], sizes[1]) > SYN_STREAMED_ROWS ? 16 * SHALLOW : SHALLOW;
}

bool syn_is_deep(const syn_product *p) {
  const int32_t depth = p->a->shape[p->a->rank - 1];
  return depth > SHALLOW && depth > safe_depth(p) && syn_is_float(p->dtype) && p->beta == 0 &&
         !p->b_maker;
}

// Only `depth` steps of k, from `first`.
typedef struct slab {
  syn_tensor a, b;
} slab;

static slab slab_of(const syn_product *p, int32_t first, int32_t depth) {
  return (slab){syn_narrowed(p->a, p->a->rank - 1, first, depth),
                syn_narrowed(p->b, p->b->rank - 2, first, depth)};
}

static syn_status multiply(const syn_product *p, slab s, const syn_shape *shape, syn_tensor *sums) {
  SYN_TRY(syn_new_tensor(shape->sizes, shape->rank, p->dtype, sums));
  const syn_status status = syn_gemm(&(syn_product){&s.a, &s.b, sums, p->dtype, p->alpha});
  if (status != SYN_OK) syn_release(sums);
  return status;
}

// Each piece is a batch of one product, so threads can share even a single dot product.
static syn_status multiply_as_batches(const syn_product *p, int32_t first, int32_t pieces,
                                      syn_tensor *sums) {
  slab s = slab_of(p, first, PIECE);
  syn_tensor batched = *p->c, partial;
  const int32_t axis = batched.rank - 2;
  syn_insert_axis(&s.a, s.a.rank - 2, pieces, PIECE * s.a.strides[s.a.rank - 1]);
  syn_insert_axis(&s.b, s.b.rank - 2, pieces, PIECE * s.b.strides[s.b.rank - 2]);
  syn_insert_axis(&batched, axis, pieces, 0);
  const syn_shape shape = syn_shape_of(&batched);
  SYN_TRY(multiply(p, s, &shape, &partial));
  const syn_status status =
      syn_reduce_axes(syn_sum_reducers[p->dtype], &partial, 1U << axis, NULL, sums);
  syn_release(&partial);
  if (status == SYN_OK) syn_remove_axis(sums, axis);
  return status;
}

static syn_status sum_range(const syn_product *p, int32_t first, int32_t depth, syn_tensor *sums) {
  const syn_shape shape = syn_shape_of(p->c);
  const int32_t pieces = depth / PIECE,
                most = shape.rank < SYN_MAX_RANK ? MOST_PARTIAL_SUMS / syn_size(p->c) : 0;
  if (depth <= (most > 1 ? PIECE : safe_depth(p)))
    return multiply(p, slab_of(p, first, depth), &shape, sums);
  if (pieces <= most && depth % PIECE == 0) return multiply_as_batches(p, first, pieces, sums);
  const int32_t head = (pieces <= most ? pieces : pieces - pieces / 2) * PIECE;
  syn_tensor rest;
  SYN_TRY(sum_range(p, first, head, sums));
  const syn_status status = sum_range(p, first + head, depth - head, &rest);
  if (status != SYN_OK) {
    syn_release(sums);
    return status;
  }
  syn_map_apart(&(syn_map_call){
      syn_add_kernels[p->dtype], 3, {sums, sums, &rest}, {p->dtype, p->dtype, p->dtype}});
  syn_release(&rest);
  return SYN_OK;
}

syn_status syn_deep_gemm(const syn_product *p) {
  syn_tensor sums;
  SYN_TRY(sum_range(p, 0, p->a->shape[p->a->rank - 1], &sums));
  // A product of no depth applies the bias and the activation.
  const slab none = slab_of(p, 0, 0);
  const syn_status status =
      syn_gemm(&(syn_product){&none.a, &none.b, &sums, p->dtype, 1, 1, p->bias, p->activation});
  if (status == SYN_OK) syn_copy_into(p->c, &sums);
  syn_release(&sums);
  return status;
}
