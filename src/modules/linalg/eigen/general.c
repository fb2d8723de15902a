// eig: balancing, Hessenberg form, Schur form and back-substitution. As in NumPy, all of it is in
// doubles, since these eigenvalues can be far more sensitive than those of a symmetric matrix.
#include <synor/eigen.h>

#include "base/dtype.h"
#include "modules/linalg/eigen/balance.h"
#include "modules/linalg/eigen/each_matrix.h"
#include "modules/linalg/eigen/hessenberg.h"
#include "ops/arguments.h"

// What the reduction leaves for the second stage, at the start of a matrix's room.
typedef struct reduced_matrix {
  syn_schur form;
  double first_scale, scale, *scales, *spare;
  int32_t *origins;
} reduced_matrix;

enum { HEADER_BYTES = (sizeof(reduced_matrix) + 15) / 16 * 16 };

// Where each array starts in the rest of the room, in doubles. The Schur form's matrix is first.
typedef struct general_room {
  int64_t basis, columns, taus, vectors, scales, origins, end;
} general_room;

static general_room plan_room(int64_t n, bool wants_vectors) {
  const int64_t padded = 2 * (n + 1) * (n + 1);
  general_room room = {padded, wants_vectors ? 2 * padded : padded};
  room.taus = room.columns + 2 * n * n;
  room.vectors = room.taus + 2 * n;
  room.scales = room.vectors + 2 * n * SYN_HESSENBERG_ROOM;
  room.origins = room.scales + n;
  room.end = room.origins + n;
  return room;
}

// Gives `vector` a length of 1, and makes its largest element real and positive.
static void normalize(ptrdiff_t n, double *vector, bool is_real) {
  const syn_vectors *vectors = syn_vectors_for(SYN_COMPLEX128);
  vectors->scale(n, syn_real_scalar(1 / vectors->largest(n, vector)), vector);
  double *top = vector;
  for (double *at = vector; at < vector + 2 * n; at += 2)
    if (syn_pair_square(syn_load_pair(at)) > syn_pair_square(syn_load_pair(top))) top = at;
  vectors->scale(n, (syn_scalar){top[0], -top[1]}, vector);
  top[1] = 0;
  for (ptrdiff_t i = 0; is_real && i < n; i++) vector[2 * i + 1] = 0;
  const double length = vectors->norm(n, vector);
  for (ptrdiff_t i = 0; i < 2 * n; i += 2)
    syn_store_pair(vector + i, syn_load_pair(vector + i) / length);
}

// `room` holds two complex vectors.
static void write_vectors(const syn_schur *form, bool is_real, const double *scales,
                          const int32_t *origins, double *room, syn_matrix vectors) {
  const ptrdiff_t n = form->size;
  for (ptrdiff_t k = 0; k < n; k++) {
    const double imaginary = syn_schur_element(form, k, k)[1];
    if (is_real && imaginary < 0) {
      syn_vectors_for(SYN_COMPLEX128)->conjugate(n, room);
    } else {
      syn_schur_vector(form, k, room, room + 2 * n);
      for (ptrdiff_t i = 0; i < n; i++)
        syn_store_pair(room + 2 * i, syn_load_pair(room + 2 * i) * scales[i]);
      normalize(n, room, is_real && imaginary == 0);
    }
    for (ptrdiff_t i = 0; i < n; i++)
      syn_set_entry(vectors, origins[i], k, (syn_scalar){room[2 * i], room[2 * i + 1]});
  }
}

static syn_status reduce_one(const syn_eigen_job *job, ptrdiff_t index, char *bytes) {
  const syn_batch *batch = job->batch;
  const ptrdiff_t n = job->size;
  const general_room at = plan_room(n, job->vectors);
  const bool is_real = batch->dtype == batch->real_dtype;
  const syn_dtype dtype = is_real ? SYN_FP64 : SYN_COMPLEX128;
  double *room = memset(bytes + HEADER_BYTES, 0, (size_t)at.columns * sizeof *room);
  reduced_matrix *reduced = (reduced_matrix *)bytes;
  syn_schur *form = &reduced->form;
  *form = (syn_schur){n, 2 * (n + 1), is_real ? 1 : 2, room, job->vectors ? room + at.basis : NULL};
  reduced->scales = room + at.scales;
  reduced->spare = room + at.vectors;
  reduced->origins = (int32_t *)(room + at.origins);
  syn_matrix rows = syn_matrix_over(room, n, n, dtype, SYN_BY_ROWS);
  rows.row_step = form->step / form->parts;
  void *given = (void *)(job->input + index * n * n * syn_width(batch->dtype));
  syn_matrix_copy(rows, syn_matrix_over(given, n, n, batch->dtype, SYN_BY_ROWS));
  const double largest = syn_matrix_largest(rows);
  if (!(largest <= DBL_MAX)) return syn_mark_fault(job, index, SYN_NOT_FINITE);

  // Balancing needs some room to grow, but scaling further first would lose the smallest elements.
  reduced->first_scale = largest > 0x1p700 ? 0x1p324 : largest < 0x1p-700 ? 0x1p-324 : 1;
  syn_matrix_scale(rows, 1 / reduced->first_scale);
  syn_balance(form, reduced->scales, reduced->origins);
  const syn_matrix columns = syn_matrix_over(room + at.columns, n, n, dtype, SYN_BY_COLUMNS);
  syn_matrix_copy(columns, rows);
  reduced->scale = syn_scale_to_one(columns, syn_matrix_largest(columns));

  syn_scalar *taus = (syn_scalar *)(room + at.taus);
  SYN_TRY(syn_reduce_to_hessenberg(columns, taus, reduced->spare));
  syn_matrix_copy(rows, columns);
  syn_zero_upper(syn_transposed(syn_submatrix(rows, 1, 0, n - 1, n)));
  if (!form->basis) return SYN_OK;
  syn_matrix basis = syn_transposed(rows);
  basis.data = (char *)form->basis;
  syn_matrix_reset(basis, 1);
  for (ptrdiff_t k = n - 2; k > 0; k--)
    syn_reflect(syn_at(columns, k, k - 1), taus[k], syn_submatrix(basis, k, k, n - k, n - k));
  return SYN_OK;
}

static syn_status finish_one(const syn_eigen_job *job, ptrdiff_t index, char *bytes) {
  const syn_batch *batch = job->batch;
  reduced_matrix *reduced = (reduced_matrix *)bytes;
  syn_schur *form = &reduced->form;
  if (!syn_triangularize(form)) return syn_mark_fault(job, index, SYN_NOT_CONVERGED);

  const syn_matrix values = syn_batch_output(batch, 0, index);
  for (ptrdiff_t i = 0; i < form->size; i++) {
    const syn_pair value =
        syn_schur_element(form, i, i) * reduced->scale * reduced->first_scale + 0;
    syn_set_entry(values, 0, i, (syn_scalar){value[0], value[1]});
  }
  if (form->basis)
    write_vectors(form, batch->dtype == batch->real_dtype, reduced->scales, reduced->origins,
                  reduced->spare, syn_batch_output(batch, 1, index));
  return SYN_OK;
}

static syn_status solve(const syn_tensor *a, syn_tensor *values, syn_tensor *vectors) {
  syn_batch batch;
  SYN_TRY(syn_open_batch(&batch, a, SYN_NEEDS_SQUARE));
  syn_eigen_job job = {&batch, batch.rows, .solve = reduce_one, .group = 1, .finish = finish_one};
  job.allocates = batch.rows > SYN_UNBLOCKED_HESSENBERG;
  if (batch.count) job.room_bytes = HEADER_BYTES + plan_room(batch.rows, vectors).end * 8;
  const syn_dtype dtype = syn_complex_dtype(batch.dtype);
  const syn_status status = syn_solve_each(&job, dtype, dtype, vectors);
  return syn_close_batch(&batch, status, (syn_tensor *[]){values, vectors});
}

syn_status syn_eig(const syn_tensor *a, syn_tensor *eigenvalues, syn_tensor *eigenvectors) {
  SYN_BEGIN("eig", TENSOR(a), OUT(eigenvalues), OUT(eigenvectors));
  return solve(a, eigenvalues, eigenvectors);
}

syn_status syn_eigvals(const syn_tensor *a, syn_tensor *out) {
  SYN_BEGIN("eigvals", TENSOR(a), OUT(out));
  return solve(a, out, NULL);
}
