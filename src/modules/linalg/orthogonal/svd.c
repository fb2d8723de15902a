#include <synor/orthogonal.h>

#include "modules/linalg/orthogonal/bidiagonal.h"
#include "modules/linalg/orthogonal/each.h"
#include "modules/linalg/orthogonal/reflect.h"
#include "modules/linalg/orthogonal/tiny_svd.h"
#include "ops/arguments.h"

// How many sweeps of rotations wait to be applied together.
enum { QUEUED_SWEEPS = 32 };

// a = u B v^H, for the input or its transpose, whichever is not wide.
typedef struct workspace {
  syn_matrix a, u, v; // `u` and `v` have no rows if only the values are wanted
  syn_scalar *taus;   // of a = Q R, where R is reduced in its place; else NULL
  syn_reduction reduction;
  syn_bidiagonal b;
  syn_rotation *queues;
} workspace;

static void take_space(syn_task *task, workspace *w) {
  const syn_batch *batch = task->batch;
  syn_arena *arena = &task->arena;
  const syn_dtype dtype = batch->dtype;
  const ptrdiff_t m = syn_max(batch->rows, batch->cols), n = syn_min(batch->rows, batch->cols);
  const bool has_vectors = batch->result_count > SYN_SVD_LEFT,
             is_full = *(const bool *)task->options;
  const uint64_t count = (uint64_t)n;
  w->a = w->reduction.left = syn_arena_matrix(arena, m, n, dtype);
  w->u = syn_arena_matrix(arena, has_vectors ? m : 0, is_full ? m : n, dtype);
  w->v = syn_arena_matrix(arena, has_vectors ? n : 0, n, dtype);
  w->taus = NULL;
  if (m - n > n / 4 + 8) {
    w->taus = syn_arena_take(arena, count * sizeof *w->taus);
    w->reduction.left = syn_arena_matrix(arena, n, n, dtype);
  }
  w->reduction.right = syn_arena_matrix(arena, syn_max(n - 1, 0), n, dtype);
  w->reduction.left_taus = syn_arena_take(arena, count * sizeof *w->taus);
  w->reduction.right_taus = syn_arena_take(arena, count * sizeof *w->taus);
  w->reduction.column = syn_arena_take(arena, (uint64_t)w->reduction.left.rows * SYN_MAX_WIDTH);
  w->b.size = n;
  w->b.diagonal = syn_arena_take(arena, count * sizeof(double));
  w->b.above = syn_arena_take(arena, count * sizeof(double));
  w->queues = syn_arena_take(arena, count * 2 * QUEUED_SWEEPS * sizeof *w->queues);
}

static syn_status reduce(const workspace *w) {
  const syn_reduction *reduction = &w->reduction;
  const ptrdiff_t n = w->b.size;
  if (w->taus) {
    SYN_TRY(syn_factor_qr(w->a, w->taus));
    syn_move_matrix(reduction->left, syn_submatrix(w->a, 0, 0, n, n));
    syn_zero_upper(syn_transposed(reduction->left));
  }
  SYN_TRY(syn_bidiagonalize(reduction, w->b));
  if (!w->v.rows) return SYN_OK;
  if (w->taus) syn_matrix_reset(w->u, 1);
  SYN_TRY(syn_form_reflectors(reduction->left, reduction->left_taus,
                              w->taus ? syn_submatrix(w->u, 0, 0, n, n) : w->u));
  syn_matrix_reset(w->v, 1);
  return syn_form_reflectors(syn_submatrix(reduction->right, 0, 0, n - 1, n - 1),
                             reduction->right_taus, syn_corner(w->v, 1, 1));
}

// Makes the values positive, and puts the largest first.
static void sort(syn_bidiagonal b, syn_matrix u, syn_matrix v) {
  const syn_vectors *vectors = syn_vectors_for(u.dtype);
  double *values = b.diagonal;
  for (ptrdiff_t i = 0; i < b.size; i++) {
    ptrdiff_t best = i;
    for (ptrdiff_t j = i + 1; j < b.size; j++)
      if (fabs(values[j]) > fabs(values[best])) best = j;
    const double value = values[best];
    values[best] = values[i];
    values[i] = fabs(value);
    if (best != i) {
      vectors->swap(u.rows, syn_at(u, 0, i), syn_at(u, 0, best));
      vectors->swap(v.rows, syn_at(v, 0, i), syn_at(v, 0, best));
    }
    if (value < 0) vectors->scale(v.rows, syn_real_scalar(-1), syn_at(v, 0, i));
  }
}

static syn_status decompose_tall(const workspace *w) {
  SYN_TRY(reduce(w));
  const ptrdiff_t n = w->b.size, capacity = n * QUEUED_SWEEPS;
  const syn_matrix u = syn_submatrix(w->u, 0, 0, syn_min(w->u.rows, w->reduction.left.rows), n);
  syn_rotations left = {u, w->queues, capacity}, right = {w->v, w->queues + capacity, capacity};
  if (!syn_diagonalize(w->b, u.dtype, &left, &right)) return SYN_ERROR_LINALG;
  SYN_TRY(syn_flush_rotations(&left));
  SYN_TRY(syn_flush_rotations(&right));
  sort(w->b, u, w->v);
  return w->taus && u.rows ? syn_apply_reflectors(w->a, w->taus, false, w->u) : SYN_OK;
}

static syn_status decompose(syn_task *task) {
  const syn_batch *batch = task->batch;
  workspace w;
  take_space(task, &w);
  if (!task->arena.bytes) return SYN_OK;

  const bool is_wide = batch->rows < batch->cols;
  const double scale = syn_load_scaled(w.a, is_wide ? syn_transposed(task->input) : task->input);
  if (w.b.size)
    SYN_TRY(decompose_tall(&w));
  else
    syn_matrix_reset(w.u, 1);
  const syn_matrix values = syn_batch_output(batch, SYN_SVD_VALUES, task->index);
  for (ptrdiff_t i = 0; i < w.b.size; i++)
    syn_set_entry(values, 0, i, syn_real_scalar(w.b.diagonal[i] * scale));
  if (batch->result_count == SYN_SVD_LEFT) return SYN_OK;
  const syn_matrix u = syn_batch_output(batch, SYN_SVD_LEFT, task->index),
                   vh = syn_batch_output(batch, SYN_SVD_RIGHT, task->index);
  syn_move_matrix(is_wide ? syn_transposed(vh) : u, w.u);
  syn_move_matrix(is_wide ? syn_transposed(u) : vh, syn_adjoint(w.v));
  return SYN_OK;
}

static syn_status decompose_all(syn_batch *batch, bool is_full, bool has_vectors) {
  const ptrdiff_t m = batch->rows, n = batch->cols, count = syn_min(m, n);
  SYN_TRY(syn_batch_result(batch, batch->real_dtype, 1, 1, count));
  if (has_vectors) {
    SYN_TRY(syn_batch_result(batch, batch->dtype, 2, m, is_full ? m : count));
    SYN_TRY(syn_batch_result(batch, batch->dtype, 2, is_full ? n : count, n));
  }
  return syn_decompose_each(batch, decompose, syn_tiny_svd_for(batch), &is_full);
}

static syn_status svd(const syn_tensor *a, bool is_full, syn_tensor *const *outs) {
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, 0));
  return syn_close_batch(&batch, decompose_all(&batch, is_full, outs[SYN_SVD_LEFT]), outs);
}

syn_status syn_svd(const syn_tensor *a, bool is_full, syn_tensor *u, syn_tensor *s,
                   syn_tensor *vh) {
  SYN_BEGIN("svd", TENSOR(a), OUT(u), OUT(s), OUT(vh));
  return svd(a, is_full, (syn_tensor *[]){s, u, vh});
}

syn_status syn_svdvals(const syn_tensor *a, syn_tensor *s) {
  SYN_BEGIN("svdvals", TENSOR(a), OUT(s));
  return svd(a, false, (syn_tensor *[]){s, NULL, NULL});
}
