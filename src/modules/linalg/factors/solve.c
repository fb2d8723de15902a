// The public functions that solve equations.
#include <synor/linalg.h>

#include "layout/strides.h"
#include "modules/linalg/factors/lu.h"
#include "modules/linalg/factors/tiny.h"
#include "modules/linalg/factors/triangular.h"
#include "ops/arguments.h"

typedef struct equations {
  const syn_tensor *b; // NULL for the identity
  bool is_triangular;
  unsigned form;     // of the triangle
  syn_lu_factors lu; // or the triangle, in `both`
} equations;

static syn_status load_matrix(syn_batch *batch, ptrdiff_t index, equations *e) {
  const syn_matrix a = e->lu.both;
  if (e->form & SYN_UNIT_DIAGONAL) {
    // The diagonal may hold anything.
    syn_batch_copy(batch, &batch->input, index, a);
    for (ptrdiff_t i = 0; i < a.rows; i++) syn_set_entry(a, i, i, syn_real_scalar(1));
    syn_zero_upper(e->form & SYN_LOWER_TRIANGLE ? a : syn_transposed(a));
    if (syn_matrix_largest(a) <= DBL_MAX) return SYN_OK;
  }
  SYN_TRY(syn_batch_load(batch, index, a, NULL));
  if (!e->is_triangular) SYN_TRY(syn_lu_factor(&e->lu));
  if (!syn_has_zero_on_diagonal(a)) return SYN_OK;
  return syn_batch_fail(batch, index, "is singular; use lstsq or pinv for a least-squares answer");
}

static syn_status solve_one(syn_batch *batch, ptrdiff_t index, void *context) {
  equations *e = context;
  const bool is_first = !e->lu.both.data;
  if (is_first) SYN_TRY(syn_lu_reserve(batch, &e->lu));
  // One matrix for the whole batch is factored once.
  if (is_first || syn_size(&batch->input) > batch->rows * batch->cols)
    SYN_TRY(load_matrix(batch, index, e));
  const syn_matrix x = syn_batch_output(batch, 0, index);
  if (e->b) {
    syn_batch_copy(batch, e->b, index, x);
    if (!(syn_matrix_largest(x) <= DBL_MAX))
      return syn_batch_fail(batch, index, "meets NaN or an infinity in b; replace those first");
  }
  SYN_TRY(!e->b              ? syn_lu_invert(&e->lu, x)
          : e->is_triangular ? syn_substitute(e->lu.both, e->form, x)
                             : syn_lu_solve(&e->lu, x));
  if (syn_matrix_largest(x) <= DBL_MAX) return SYN_OK;
  return syn_batch_fail(batch, index,
                        "gives a result that overflows; rescale it, or use lstsq or pinv");
}

static syn_status solve_all(syn_batch *batch, equations *e) {
  const ptrdiff_t sides = e->b ? e->b->shape[e->b->rank - 1] : batch->cols;
  SYN_TRY(syn_batch_result(batch, batch->dtype, 2, batch->rows, sides));
  if (!e->is_triangular)
    return syn_run_tiny_or(batch, e->b ? SYN_TINY_SOLVE : SYN_TINY_INV, e->b, solve_one, e);
  const ptrdiff_t count = syn_size(batch->results) ? batch->count : 0;
  for (ptrdiff_t i = 0; i < count; i++) SYN_TRY(solve_one(batch, i, e));
  return SYN_OK;
}

static syn_status solve(const syn_tensor *a, equations e, unsigned flags, syn_tensor *out) {
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, SYN_NEEDS_SQUARE | flags));
  const bool is_vector = e.b && e.b->rank == 1 && e.b->shape[0] == batch.rows;
  syn_tensor column;
  if (is_vector) {
    column = *e.b;
    column.shape[1] = column.strides[1] = 1, column.rank = 2;
    e.b = &column;
  }
  if (e.b) SYN_TRY(syn_batch_join(&batch, e.b));
  const syn_status status = solve_all(&batch, &e);
  if (status == SYN_OK && is_vector) syn_remove_axis(batch.results, batch.results->rank - 1);
  return syn_close_batch(&batch, status, &out);
}

syn_status syn_solve(const syn_tensor *a, const syn_tensor *b, syn_tensor *out) {
  SYN_BEGIN("solve", TENSOR(a), TENSOR(b), OUT(out));
  return solve(a, (equations){b}, 0, out);
}

syn_status syn_inv(const syn_tensor *a, syn_tensor *out) {
  SYN_BEGIN("inv", TENSOR(a), OUT(out));
  return solve(a, (equations){0}, 0, out);
}

syn_status syn_solve_triangular(const syn_tensor *a, const syn_tensor *b, bool lower,
                                bool unit_diagonal, syn_tensor *out) {
  SYN_BEGIN("solve_triangular", TENSOR(a), TENSOR(b), OUT(out));
  const unsigned form =
      (lower ? SYN_LOWER_TRIANGLE : 0U) | (unit_diagonal ? SYN_UNIT_DIAGONAL : 0U);
  return solve(a, (equations){b, true, form}, lower ? SYN_READS_LOWER : SYN_READS_UPPER, out);
}
