#include "compute/gemm_complex.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/copy.h"
#include "compute/map.h"
#include "compute/temporary.h"
#include "kernels/complex_products.h"
#include "layout/parts.h"
#include "layout/strides.h"

// With up to this many rows or columns in one operand, a copy of the other costs more than the
// product.
enum { FEW_LINES = 8 };

typedef struct problem {
  syn_tensor a, b, c;
  syn_dtype dtype;
  double alpha, beta;
} problem;

typedef syn_status method(const problem *p);

static void swap_last_axes(syn_tensor *t) { syn_swap_axes(t, t->rank - 2, t->rank - 1); }

static void transpose(problem *p) {
  const syn_tensor a = p->a;
  p->a = p->b;
  p->b = a;
  swap_last_axes(&p->a);
  swap_last_axes(&p->b);
  swap_last_axes(&p->c);
}

// Whether the parts lie in one run along the axis `back` from the end.
static bool is_adjacent(const syn_tensor *z, int back) {
  const int axis = z->rank - back;
  return (z->shape[axis] == 1 || z->strides[axis] == 1) && syn_size(z) <= SYN_MAX_SIZE / 2;
}

// A matrix with adjacent columns, as a real one of twice as many.
static syn_tensor widened(const syn_tensor *z) {
  syn_tensor wide = syn_part_of(z, 0);
  wide.shape[wide.rank - 1] *= 2;
  wide.strides[wide.rank - 1] = 1;
  return wide;
}

static void times_i(const syn_tensor *target, const syn_tensor *source) {
  const syn_dtype dtype = target->dtype;
  syn_map_apart(&(syn_map_call){syn_times_i_kernels[dtype], 2, {target, source}, {dtype, dtype}});
}

static syn_status multiply_reals(const problem *p, const syn_tensor *a, const syn_tensor *b,
                                 const syn_tensor *c, double beta) {
  return syn_gemm(&(syn_product){a, b, c, syn_real_dtype(p->dtype), p->alpha, beta});
}

// `z` itself, borrowed, if its columns are adjacent; else a copy.
static syn_status with_adjacent_columns(const syn_tensor *z, syn_tensor *dense) {
  *dense = syn_borrow(z);
  return is_adjacent(z, 1) ? SYN_OK : syn_copy_as(z, z->dtype, dense);
}

// A is real, and so acts on both parts alike.
static syn_status scale_rows(const problem *p) {
  syn_tensor dense;
  SYN_TRY(with_adjacent_columns(&p->b, &dense));
  const syn_tensor b = widened(&dense), c = widened(&p->c);
  const syn_status status = multiply_reals(p, &p->a, &b, &c, p->beta);
  syn_release(&dense);
  return status;
}

// i (Im(A) B) + Re(A) B, which reads a B with adjacent columns as it lies.
static syn_status split_left(const problem *p) {
  const syn_tensor re = syn_part_of(&p->a, 0), im = syn_part_of(&p->a, 1);
  const syn_tensor b = widened(&p->b), c = widened(&p->c);
  // What C held is turned twice, which negates it.
  if (p->beta != 0) times_i(&p->c, &p->c);
  SYN_TRY(multiply_reals(p, &im, &b, &c, -p->beta));
  times_i(&p->c, &p->c);
  return multiply_reals(p, &re, &b, &c, 1);
}

// One real product of twice the depth, in which each row of B is followed by i times itself.
static syn_status double_right(const problem *p) {
  const int32_t last = p->b.rank - 1, cols = p->b.shape[last];
  syn_shape shape = syn_shape_of(&p->b);
  shape.sizes[last] *= 2;
  syn_tensor doubled, dense;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, p->dtype, &doubled));
  syn_status status = with_adjacent_columns(&p->a, &dense);
  if (status == SYN_OK) {
    const syn_tensor plain = syn_narrowed(&doubled, last, 0, cols),
                     turned = syn_narrowed(&doubled, last, cols, cols);
    syn_copy_into(&plain, &p->b);
    times_i(&turned, &p->b);
    const syn_tensor a = widened(&dense), c = widened(&p->c);
    syn_tensor b = widened(&plain);
    b.shape[last - 1] *= 2;
    b.strides[last - 1] = 2 * cols;
    status = multiply_reals(p, &a, &b, &c, p->beta);
  }
  syn_release(&dense);
  syn_release(&doubled);
  return status;
}

// May transpose the problem.
static method *choose_method(problem *p) {
  if (!syn_is_complex(p->b.dtype)) transpose(p);
  const bool has_real = !syn_is_complex(p->a.dtype);
  if (has_real && (is_adjacent(&p->b, 1) || p->a.shape[p->a.rank - 2] > FEW_LINES))
    return scale_rows;
  // The smaller operand is the one to double.
  if (has_real || syn_size(&p->b) / 4 > syn_size(&p->a)) transpose(p);
  if (is_adjacent(&p->a, 1) || !is_adjacent(&p->a, 2) || p->b.shape[p->b.rank - 1] > FEW_LINES)
    return double_right;
  transpose(p);
  return split_left;
}

syn_status syn_complex_gemm(const syn_product *product) {
  problem p = {*product->a,    *product->b,    *product->c,
               product->dtype, product->alpha, product->beta};
  method *const multiply = choose_method(&p);
  const syn_tensor c = p.c;
  // A second pass could run out of memory, and leave C half written.
  if (multiply != split_left && is_adjacent(&c, 1)) return multiply(&p);
  SYN_TRY(syn_new_tensor(c.shape, c.rank, p.dtype, &p.c));
  if (p.beta != 0) syn_copy_into(&p.c, &c);
  const syn_status status = multiply(&p);
  if (status == SYN_OK) syn_copy_into(&c, &p.c);
  syn_release(&p.c);
  return status;
}
