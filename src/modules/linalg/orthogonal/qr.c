#include <synor/orthogonal.h>

#include "modules/linalg/orthogonal/each.h"
#include "modules/linalg/orthogonal/reflect.h"
#include "modules/linalg/orthogonal/small_qr.h"
#include "ops/arguments.h"

// The results, in the batch's order.
enum { TRIANGLE, BASIS };

static syn_status factor(syn_task *task) {
  const syn_batch *batch = task->batch;
  const bool has_basis = batch->result_count > BASIS;
  const syn_matrix r = syn_batch_output(batch, TRIANGLE, task->index);
  const ptrdiff_t count = syn_min(batch->rows, batch->cols);
  syn_matrix a = syn_arena_matrix(&task->arena, batch->rows, batch->cols, batch->dtype);
  const syn_matrix q =
      syn_arena_matrix(&task->arena, batch->rows, has_basis ? r.rows : 0, batch->dtype);
  syn_scalar *taus = syn_arena_take(&task->arena, (uint64_t)count * sizeof *taus);
  if (!task->arena.bytes) return SYN_OK;

  const double scale = syn_load_scaled(a, task->input);
  SYN_TRY(syn_factor_qr(a, taus));
  syn_move_matrix(r, a);
  syn_zero_upper(syn_transposed(r));
  syn_matrix_scale(r, scale);
  if (!has_basis) return SYN_OK;
  a.cols = count;
  SYN_TRY(syn_form_reflectors(a, taus, q));
  syn_move_matrix(syn_batch_output(batch, BASIS, task->index), q);
  return SYN_OK;
}

static syn_status factor_small(syn_task *task) {
  if (!task->arena.bytes) return SYN_OK;
  const syn_batch *batch = task->batch;
  const syn_matrix *a = &task->input, r = syn_batch_output(batch, TRIANGLE, task->index);
  const syn_matrix q =
      batch->result_count > BASIS ? syn_batch_output(batch, BASIS, task->index) : (syn_matrix){0};
  const double largest = syn_vectors_for(a->dtype)->largest(a->rows * a->cols, a->data);
  syn_small_qr(a, syn_safe_scale(largest, a->dtype), &q, &r);
  return SYN_OK;
}

static syn_status factor_all(syn_batch *batch, bool is_complete, bool has_basis) {
  const ptrdiff_t inner = is_complete ? batch->rows : syn_min(batch->rows, batch->cols);
  SYN_TRY(syn_batch_result(batch, batch->dtype, 2, inner, batch->cols));
  if (has_basis) SYN_TRY(syn_batch_result(batch, batch->dtype, 2, batch->rows, inner));
  const bool is_small =
      batch->dtype == batch->real_dtype && syn_max(batch->rows, batch->cols) <= SYN_SMALL_QR;
  return syn_decompose_each(batch, is_small ? factor_small : factor, NULL, NULL);
}

static syn_status qr(const syn_tensor *a, bool is_complete, syn_tensor *q, syn_tensor *r) {
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, 0));
  return syn_close_batch(&batch, factor_all(&batch, is_complete, q), (syn_tensor *[]){r, q});
}

syn_status syn_qr(const syn_tensor *a, bool is_complete, syn_tensor *q, syn_tensor *r) {
  SYN_BEGIN("qr", TENSOR(a), OUT(q), OUT(r));
  return qr(a, is_complete, q, r);
}

syn_status syn_qr_triangle(const syn_tensor *a, syn_tensor *r) {
  SYN_BEGIN("qr_triangle", TENSOR(a), OUT(r));
  return qr(a, false, NULL, r);
}
