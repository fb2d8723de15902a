// Cholesky's factorisation, recursive over the rows of the upper factor. It needs no scaling, as no
// sum exceeds the diagonal.
#include <synor/linalg.h>

#include "modules/linalg/factors/leaves.h"
#include "modules/linalg/factors/tiny.h"
#include "modules/linalg/factors/triangular.h"
#include "ops/arguments.h"

// Up to this many rows, skipping what is under the diagonal saves less than another product costs.
enum { FEW_ROWS = 64 };

typedef struct workspace {
  syn_matrix upper; // row-major
  void *adjoint;    // room for that of the rows just finished
} workspace;

// rows -= left right, on and above the diagonal at least.
static syn_status subtract_upper(syn_matrix left, syn_matrix right, syn_matrix rows) {
  if (rows.rows <= FEW_ROWS) return syn_multiply(-1, left, right, 1, rows);
  const ptrdiff_t half = syn_first_half(rows.rows), rest = rows.rows - half, depth = left.cols,
                  later = rows.cols - half;
  const syn_matrix top = syn_submatrix(left, 0, 0, half, depth),
                   far = syn_submatrix(right, 0, half, depth, later);
  SYN_TRY(subtract_upper(top, syn_submatrix(right, 0, 0, depth, half),
                         syn_submatrix(rows, 0, 0, half, half)));
  SYN_TRY(syn_multiply(-1, top, far, 1, syn_submatrix(rows, 0, half, half, later)));
  return subtract_upper(syn_submatrix(left, half, 0, rest, depth), far,
                        syn_submatrix(rows, half, half, rest, later));
}

// `rows` starts on the diagonal, and runs to the matrix's last column.
static syn_status factor(const syn_batch *batch, ptrdiff_t index, syn_matrix rows, void *room) {
  if (rows.rows <= SYN_LEAF) {
    if (syn_leaves_for(rows.dtype)->factor_rows(&rows)) return SYN_OK;
    return syn_batch_fail(batch, index,
                          "is not positive definite; add a little to its diagonal, or use eigh");
  }
  const ptrdiff_t half = syn_first_half(rows.rows), rest = rows.rows - half,
                  later = rows.cols - half;
  SYN_TRY(factor(batch, index, syn_submatrix(rows, 0, 0, half, rows.cols), room));
  // One copy serves all the products, which would each transpose it a few rows at a time.
  const syn_matrix adjoint = syn_matrix_over(room, rest, half, rows.dtype, SYN_BY_ROWS),
                   remainder = syn_submatrix(rows, half, half, rest, later);
  syn_matrix_copy(adjoint, syn_adjoint(syn_submatrix(rows, 0, half, half, rest)));
  SYN_TRY(subtract_upper(adjoint, syn_submatrix(rows, 0, half, half, later), remainder));
  return factor(batch, index, remainder, room);
}

static syn_status factor_one(syn_batch *batch, ptrdiff_t index, void *context) {
  workspace *work = context;
  const ptrdiff_t n = batch->rows;
  if (!work->upper.data) {
    // No adjoint has more than a quarter of the matrix's elements.
    SYN_TRY(syn_batch_work(batch, n + n / 4 + 1, syn_padded(n), batch->dtype, SYN_BY_ROWS,
                           &work->upper));
    work->adjoint = syn_at(work->upper, n, 0);
    work->upper.rows = work->upper.cols = n;
  }
  // The lower factor is the transpose of the transpose's upper one.
  const bool is_upper = batch->flags & SYN_READS_UPPER;
  const syn_matrix triangle = is_upper ? work->upper : syn_transposed(work->upper);
  SYN_TRY(syn_batch_load(batch, index, triangle, NULL));
  SYN_TRY(factor(batch, index, work->upper, work->adjoint));
  // Only products write under the diagonal.
  if (n > SYN_LEAF) syn_zero_upper(syn_transposed(work->upper));
  syn_matrix_copy(syn_batch_output(batch, 0, index), triangle);
  return SYN_OK;
}

syn_status syn_cholesky(const syn_tensor *a, bool upper, syn_tensor *out) {
  SYN_BEGIN("cholesky", TENSOR(a), OUT(out));
  syn_batch batch;
  workspace work = {0};
  SYN_TRY(
      syn_open_batch(&batch, a, SYN_NEEDS_SQUARE | (upper ? SYN_READS_UPPER : SYN_READS_LOWER)));
  syn_status status = syn_batch_result(&batch, batch.dtype, 2, batch.rows, batch.rows);
  if (status == SYN_OK)
    status = syn_run_tiny_or(&batch, SYN_TINY_CHOLESKY, NULL, factor_one, &work);
  return syn_close_batch(&batch, status, &out);
}
