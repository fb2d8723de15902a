// Cholesky's factorisation, recursive over the rows of the upper factor. It needs no scaling, as no
// sum exceeds the diagonal.
#include <synor/linalg.h>

#include "modules/linalg/factors/leaves.h"
#include "modules/linalg/factors/tiny.h"
#include "modules/linalg/factors/triangular.h"
#include "ops/arguments.h"

// Up to this many rows, skipping what is under the diagonal saves less than another product costs.
enum { FEW_ROWS = 64 };

// Subtracts the first rows of adjoint(u) u from `rows`, on and above the diagonal at least.
static syn_status subtract_gram(syn_matrix u, syn_matrix rows) {
  if (rows.rows <= FEW_ROWS)
    return syn_multiply(-1, syn_adjoint(syn_submatrix(u, 0, 0, u.rows, rows.rows)), u, 1, rows);
  const ptrdiff_t half = syn_first_half(rows.rows), later = rows.cols - half;
  const syn_matrix left = syn_submatrix(u, 0, 0, u.rows, half),
                   right = syn_submatrix(u, 0, half, u.rows, later);
  SYN_TRY(subtract_gram(left, syn_submatrix(rows, 0, 0, half, half)));
  SYN_TRY(syn_multiply(-1, syn_adjoint(left), right, 1, syn_submatrix(rows, 0, half, half, later)));
  return subtract_gram(right, syn_submatrix(rows, half, half, rows.rows - half, later));
}

// `rows` starts on the diagonal, and runs to the matrix's last column.
static syn_status factor(const syn_batch *batch, ptrdiff_t index, syn_matrix rows) {
  if (rows.rows <= SYN_LEAF) {
    if (syn_leaves_for(rows.dtype)->factor_rows(&rows)) return SYN_OK;
    return syn_batch_fail(batch, index,
                          "is not positive definite; add a little to its diagonal, or use eigh");
  }
  const ptrdiff_t half = syn_first_half(rows.rows), later = rows.cols - half;
  const syn_matrix rest = syn_submatrix(rows, half, half, rows.rows - half, later);
  SYN_TRY(factor(batch, index, syn_submatrix(rows, 0, 0, half, rows.cols)));
  SYN_TRY(subtract_gram(syn_submatrix(rows, 0, half, half, later), rest));
  return factor(batch, index, rest);
}

static syn_status factor_one(syn_batch *batch, ptrdiff_t index, void *context) {
  const syn_matrix result = syn_batch_output(batch, 0, index);
  if (batch->flags & SYN_READS_UPPER) {
    SYN_TRY(syn_batch_load(batch, index, result, NULL));
    SYN_TRY(factor(batch, index, result));
    syn_zero_upper(syn_transposed(result));
    return SYN_OK;
  }
  // The lower factor is the transpose of the transpose's upper one.
  syn_matrix *work = context;
  if (!work->data)
    SYN_TRY(syn_batch_work(batch, batch->rows, batch->rows, batch->dtype, SYN_BY_COLUMNS, work));
  SYN_TRY(syn_batch_load(batch, index, *work, NULL));
  SYN_TRY(factor(batch, index, syn_transposed(*work)));
  syn_matrix_copy(result, *work);
  syn_zero_upper(result);
  return SYN_OK;
}

syn_status syn_cholesky(const syn_tensor *a, bool upper, syn_tensor *out) {
  SYN_BEGIN("cholesky", TENSOR(a), OUT(out));
  syn_batch batch;
  syn_matrix work = {0};
  SYN_TRY(
      syn_open_batch(&batch, a, SYN_NEEDS_SQUARE | (upper ? SYN_READS_UPPER : SYN_READS_LOWER)));
  syn_status status = syn_batch_result(&batch, batch.dtype, 2, batch.rows, batch.rows);
  if (status == SYN_OK)
    status = syn_run_tiny_or(&batch, SYN_TINY_CHOLESKY, NULL, factor_one, &work);
  return syn_close_batch(&batch, status, &out);
}
