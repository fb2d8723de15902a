// The factors of LU as three matrices.
#include <synor/linalg.h>

#include "modules/linalg/factors/lu.h"
#include "ops/arguments.h"

static syn_status unpack(const syn_batch *batch, ptrdiff_t index, const syn_lu_factors *lu) {
  const syn_matrix p = syn_batch_output(batch, 0, index), l = syn_batch_output(batch, 1, index),
                   u = syn_batch_output(batch, 2, index);
  syn_matrix_reset(p, 1);
  for (ptrdiff_t i = l.cols - 1; i >= 0; i--) syn_swap_rows(p, lu->pivots, i, i + 1);
  syn_matrix_copy(l, syn_submatrix(lu->both, 0, 0, l.rows, l.cols));
  syn_zero_upper(l);
  for (ptrdiff_t i = 0; i < l.cols; i++) syn_set_entry(l, i, i, syn_real_scalar(1));
  syn_matrix_copy(u, syn_submatrix(lu->both, 0, 0, u.rows, u.cols));
  syn_zero_upper(syn_transposed(syn_submatrix(u, 0, 0, u.rows, u.rows)));
  syn_matrix_scale(u, syn_two_to(-lu->shift));
  if (syn_matrix_largest(u) <= DBL_MAX) return SYN_OK;
  return syn_batch_fail(batch, index, "has a factor that overflows; scale it down");
}

static syn_status factor_all(syn_batch *batch) {
  const ptrdiff_t rows = batch->rows, inner = syn_min(rows, batch->cols);
  SYN_TRY(syn_batch_result(batch, batch->real_dtype, 2, rows, rows));
  SYN_TRY(syn_batch_result(batch, batch->dtype, 2, rows, inner));
  SYN_TRY(syn_batch_result(batch, batch->dtype, 2, inner, batch->cols));
  if (!rows || !batch->count) return SYN_OK;
  syn_lu_factors lu;
  SYN_TRY(syn_lu_reserve(batch, &lu));
  for (ptrdiff_t i = 0; i < batch->count; i++) {
    SYN_TRY(syn_batch_load(batch, i, lu.both, NULL));
    SYN_TRY(syn_lu_factor(&lu));
    SYN_TRY(unpack(batch, i, &lu));
  }
  return SYN_OK;
}

syn_status syn_lu(const syn_tensor *a, syn_tensor *p, syn_tensor *l, syn_tensor *u) {
  SYN_BEGIN("lu", TENSOR(a), OUT(p), OUT(l), OUT(u));
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, 0));
  return syn_close_batch(&batch, factor_all(&batch), (syn_tensor *[]){p, l, u});
}
