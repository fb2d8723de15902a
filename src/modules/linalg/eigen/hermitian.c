// eigh: reflections make the matrix tridiagonal, and then turn that one's eigenvectors back.
#include <synor/eigen.h>

#include "base/dtype.h"
#include "modules/linalg/eigen/jacobi.h"
#include "modules/linalg/eigen/panel.h"
#include "modules/linalg/eigen/tridiagonal.h"
#include "ops/arguments.h"

// Up to this size a matrix needs no products, and so can be a task.
#define SMALL_SIZE 32
_Static_assert(SMALL_SIZE <= SYN_UNBLOCKED_ROWS, "a task must not allocate");

// Panels are reduced while more rows than this are left; below it, the one-pass loop is faster.
// A reflection takes two columns of a panel, and the rest of the triangle is updated in strips.
enum { UNBLOCKED_SIZE = 384, REFLECTIONS = SYN_PANEL_COLUMNS / 2, STRIP = 96 };

typedef struct hermitian_loops {
  void (*load)(ptrdiff_t n, const void *source, bool is_upper, void *work, ptrdiff_t step);
  void (*update)(ptrdiff_t first, ptrdiff_t step, void *work, void *vectors);
  void (*multiply)(const syn_matrix *a, const void *u, ptrdiff_t first, ptrdiff_t end, void *y);
  void (*gather)(ptrdiff_t n, const double *rows, const int32_t *order, void *target);
} hermitian_loops;

#define SYN_TEMPLATE "modules/linalg/eigen/hermitian.inc"
#include "modules/linalg/base/each_dtype.h"

static const hermitian_loops *const LOOPS[] = {SYN_EACH_DTYPE(&loops)};

// The parts have equal shares of the triangle.
static void multiply_part(const syn_matrix *a, const void *x, ptrdiff_t part, ptrdiff_t parts,
                          void *sum) {
  const double n = (double)a->rows, share = n * n / (double)parts;
  const ptrdiff_t first = a->rows - ((ptrdiff_t)sqrt(share * (double)(part + 1)) + 3) / 4 * 4,
                  end = a->rows - ((ptrdiff_t)sqrt(share * (double)part) + 3) / 4 * 4;
  LOOPS[syn_dtype_slot(a->dtype)]->multiply(a, x, first, end,
                                            memset(sum, 0, (size_t)(a->rows * a->width)));
}

// Finishes column `k`, given from the diagonal down, and writes out its reflector to `u`.
static void reflect_column(syn_dtype dtype, char *column, ptrdiff_t k,
                           const syn_tridiagonal *result, syn_scalar *taus, char *u) {
  const ptrdiff_t rest = result->size - k - 1, width = syn_width(dtype);
  result->diagonal[k] = syn_scalar_load(column, dtype).re;
  if (!rest) return;
  taus[k] = syn_make_reflector(rest, column + width, dtype);
  result->beside[k] = syn_scalar_load(column + width, dtype).re;
  syn_scalar_store(memcpy(u, column + width, (size_t)(rest * width)), dtype, syn_real_scalar(1));
}

// Turns y = A u into the w for which the reflection does A -= u w^H + w u^H.
static __attribute__((noinline)) void find_partner(const syn_vectors *vectors, ptrdiff_t n,
                                                   syn_scalar tau, const void *u, void *y) {
  vectors->scale(n, tau, y);
  const syn_scalar overlap = syn_scalar_mul(tau, vectors->dot(n, y, u, true));
  vectors->axpy(n, syn_scalar_times(overlap, -0.5), u, y);
}

// Reduces the columns of one panel, from `first` on, as Dongarra, Hammarling and Sorensen do. The
// pending product's columns are u, w, u, w, ... on the left, and w, u, w, u, ... on the right.
static syn_status reduce_panel(syn_matrix work, ptrdiff_t first, const syn_tridiagonal *result,
                               syn_scalar *taus) {
  const syn_dtype dtype = work.dtype;
  const ptrdiff_t n = work.rows - first, width = work.width, bytes = n * width;
  char *left = memset(syn_at(work, 0, work.cols + 4), 0, (size_t)(SYN_PANEL_COLUMNS * bytes));
  char *right = left + SYN_PANEL_COLUMNS * bytes;
  syn_panel panel = {syn_submatrix(work, first, first, n, n), multiply_part,
                     right + SYN_PANEL_COLUMNS * bytes};
  // Whole columns are updated. What that leaves in finished rows meets only the zeros of `u`.
  for (ptrdiff_t j = 0; j < REFLECTIONS; j++) {
    char *column = syn_at(panel.a, 0, j), *u = left + 2 * j * bytes, *w = u + bytes;
    syn_panel_subtract(&panel, left, right + j * width, 2 * j, NULL, column);
    reflect_column(dtype, column + j * width, first + j, result, taus, u + (j + 1) * width);
    syn_panel_multiply(&panel, u, w);
    syn_panel_subtract(&panel, left, right, 2 * j, u, w);
    find_partner(syn_vectors_for(dtype), n, taus[first + j], u, w);
    memcpy(right + 2 * j * bytes, w, (size_t)bytes);
    memcpy(right + (2 * j + 1) * bytes, u, (size_t)bytes);
  }
  for (ptrdiff_t j = REFLECTIONS; j < n; j += STRIP)
    SYN_TRY(syn_panel_update(&panel, left + j * width, right + j * width,
                             syn_submatrix(panel.a, j, j, n - j, syn_min(STRIP, n - j))));
  return SYN_OK;
}

// Leaves the reflectors below the subdiagonal. `work` has four columns of zeros after the matrix,
// and then a panel's room. Past the panels, each reflection's update waits for the next one's
// product, so that both take one pass.
static syn_status tridiagonalize(syn_matrix work, const syn_tridiagonal *result, syn_scalar *taus) {
  const syn_dtype dtype = work.dtype;
  const syn_vectors *vectors = syn_vectors_for(dtype);
  const ptrdiff_t n = result->size, step = work.rows, width = work.width, bytes = step * width;
  char *v = syn_at(work, 0, step), *w = v + bytes, *u = w + bytes, *y = u + bytes;
  ptrdiff_t k = 0;
  for (; n - k > UNBLOCKED_SIZE; k += REFLECTIONS) SYN_TRY(reduce_panel(work, k, result, taus));
  for (;; k++) {
    const ptrdiff_t here = k * width, next = here + width, rest = n - k - 1;
    char *column = syn_at(work, k, k);
    const syn_scalar weight = syn_scalar_load(w + here, dtype);
    // Here v is 1, except before the first reflection, when w is 0.
    vectors->axpy(n - k, (syn_scalar){-weight.re, weight.im}, v + here, column);
    vectors->axpy(n - k, syn_real_scalar(-1), w + here, column);
    memset(u, 0, (size_t)(2 * bytes));
    reflect_column(dtype, column, k, result, taus, u + next);
    if (!rest) return SYN_OK;

    // Zeros keep the finished rows and columns out of the pass.
    syn_scalar_store(v + here, dtype, syn_real_scalar(0));
    syn_scalar_store(w + here, dtype, syn_real_scalar(0));
    LOOPS[syn_dtype_slot(dtype)]->update(k + 1, step, work.data, v);
    memset(y, 0, (size_t)next);
    find_partner(vectors, rest, taus[k], u + next, y + next);
    memcpy(v, u, (size_t)(2 * bytes));
  }
}

// Where each array starts in a matrix's room, in bytes. The working matrix is first.
typedef struct hermitian_room {
  int64_t taus, diagonal, beside, rows, spare, order, end;
} hermitian_room;

static hermitian_room plan_room(int64_t n, syn_dtype dtype, bool wants_vectors) {
  const int64_t step = (n + 3) & -4, size = wants_vectors ? n : 0;
  const int64_t panel = n > UNBLOCKED_SIZE ? 2 * SYN_PANEL_COLUMNS + SYN_PANEL_SUMS : 0;
  hermitian_room room = {step * (step + 4 + panel) * syn_width(dtype)};
  room.diagonal = room.taus + step * 16;
  room.beside = room.diagonal + step * 8;
  room.rows = room.beside + step * 8;
  room.spare = room.rows + size * step * 8;
  room.order = room.spare + syn_dividing_room(size) * 8;
  room.end = room.order + n * 4;
  return room;
}

static syn_status solve_one(const syn_eigen_job *job, ptrdiff_t index, char *room) {
  const syn_dtype dtype = job->batch->dtype;
  const hermitian_loops *loops = LOOPS[syn_dtype_slot(dtype)];
  const ptrdiff_t n = job->size, step = syn_round_up(n, 4);
  const hermitian_room at = plan_room(n, dtype, job->vectors);
  const syn_matrix work = syn_matrix_over(room, step, step, dtype, SYN_BY_COLUMNS);
  memset(room, 0, (size_t)at.spare);
  loops->load(n, job->input + index * n * n * work.width, job->is_upper, room, step);
  const double largest = syn_matrix_largest(work);
  if (!(largest <= DBL_MAX)) return syn_mark_fault(job, index, SYN_NOT_FINITE);
  const double scale = syn_scale_to_one(work, largest);

  syn_scalar *taus = (syn_scalar *)(room + at.taus);
  double *spare = (double *)(room + at.spare);
  const syn_tridiagonal reduced = {n,
                                   (double *)(room + at.diagonal),
                                   (double *)(room + at.beside),
                                   job->vectors ? (double *)(room + at.rows) : NULL,
                                   n,
                                   syn_is_single(dtype) ? FLT_EPSILON / 64 : DBL_EPSILON / 2};
  SYN_TRY(tridiagonalize(work, &reduced, taus));
  for (ptrdiff_t i = 0; job->vectors && i < n; i++) reduced.vectors[i * n + i] = 1;
  const syn_status status = job->vectors && n > SMALL_SIZE ? syn_divide_tridiagonal(&reduced, spare)
                            : syn_iterate_tridiagonal(&reduced) ? SYN_OK
                                                                : SYN_ERROR_LINALG;
  if (status == SYN_ERROR_LINALG) return syn_mark_fault(job, index, SYN_NOT_CONVERGED);
  SYN_TRY(status);

  int32_t *order = (int32_t *)(room + at.order);
  syn_ascending_order(reduced.diagonal, n, order);
  const syn_matrix values = syn_batch_output(job->batch, 0, index);
  for (ptrdiff_t i = 0; i < n; i++)
    syn_set_entry(values, 0, i, syn_real_scalar(reduced.diagonal[order[i]] * scale));
  if (!job->vectors) return SYN_OK;
  const syn_matrix vectors = syn_matrix_over(spare, n, n, dtype, SYN_BY_COLUMNS);
  loops->gather(n, reduced.vectors, order, spare);
  SYN_TRY(syn_apply_reflectors(syn_submatrix(work, 1, 0, n - 1, n - 1), taus, false,
                               syn_submatrix(vectors, 1, 0, n - 1, n)));
  syn_matrix_copy(syn_batch_output(job->batch, 1, index), vectors);
  return SYN_OK;
}

static syn_status solve(const syn_tensor *a, bool is_upper, syn_tensor *values,
                        syn_tensor *vectors) {
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, SYN_NEEDS_SQUARE));
  const ptrdiff_t n = batch.rows;
  syn_eigen_job job = {&batch, n, is_upper, solve_one, 1};
  job.allocates = n > (vectors ? SMALL_SIZE : UNBLOCKED_SIZE);
  if (n <= SYN_JACOBI_SIZE && batch.dtype == batch.real_dtype) {
    job.solve = syn_jacobi_for(batch.dtype);
    job.group = SYN_VECTOR / syn_width(batch.dtype);
    job.room_bytes = SYN_JACOBI_ROOM;
  } else if (batch.count) {
    job.room_bytes = plan_room(n, batch.dtype, vectors).end;
  }
  const syn_status status = syn_solve_each(&job, batch.real_dtype, batch.dtype, vectors);
  return syn_close_batch(&batch, status, (syn_tensor *[]){values, vectors});
}

syn_status syn_eigh(const syn_tensor *a, bool is_upper, syn_tensor *eigenvalues,
                    syn_tensor *eigenvectors) {
  SYN_BEGIN("eigh", TENSOR(a), OUT(eigenvalues), OUT(eigenvectors));
  return solve(a, is_upper, eigenvalues, eigenvectors);
}

syn_status syn_eigvalsh(const syn_tensor *a, bool is_upper, syn_tensor *out) {
  SYN_BEGIN("eigvalsh", TENSOR(a), OUT(out));
  return solve(a, is_upper, out, NULL);
}
