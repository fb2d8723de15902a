// Drives an algorithm over a batch of matrices, and owns its results and working storage:
//
//   static syn_status run(syn_batch *batch) {
//     SYN_TRY(syn_batch_result(batch, batch->dtype, 2, batch->rows, batch->cols)); // result 0
//     syn_matrix work;
//     SYN_TRY(syn_batch_work(batch, batch->rows, batch->cols, batch->dtype, SYN_BY_COLUMNS,
//     &work)); for (ptrdiff_t i = 0; i < batch->count; i++) {
//       double scale;
//       SYN_TRY(syn_batch_load(batch, i, work, &scale));
//       if (!converges(work)) return syn_batch_fail(batch, i, "did not converge; try fp64");
//       syn_matrix_scale(work, scale);
//       syn_matrix_copy(syn_batch_output(batch, 0, i), work);
//     }
//     return SYN_OK;
//   }
//
//   syn_batch batch;
//   SYN_TRY(syn_open_batch(&batch, a, SYN_NEEDS_SQUARE));
//   return syn_close_batch(&batch, run(&batch), (syn_tensor *[]){out});
#pragma once

#include "layout/shape.h"
#include "modules/linalg/base/matrix.h"

enum {
  SYN_NEEDS_SQUARE = 1,
  // Only that triangle is read. It is loaded with zeros in the other,
  SYN_READS_LOWER = 2,
  SYN_READS_UPPER = 4,
  // or with its conjugate there and a real diagonal.
  SYN_IS_HERMITIAN = 8,
};

enum { SYN_MOST_RESULTS = 4, SYN_MOST_WORK = 12 };

typedef struct syn_batch {
  syn_tensor input; // borrowed
  unsigned flags;
  syn_dtype dtype, real_dtype; // in which to compute: integers, bools and halves use fp32
  ptrdiff_t rows, cols, count;
  syn_shape shape; // of the batch's axes
  int result_count, work_count;
  syn_tensor results[SYN_MOST_RESULTS];
  syn_storage *work[SYN_MOST_WORK];
} syn_batch;

// Checks the shape of `a`. It allocates nothing, so a failure needs no syn_close_batch.
syn_status syn_open_batch(syn_batch *batch, const syn_tensor *a, unsigned flags);

// Broadcasts the batch with that of `b`, of rank 2 or more and with as many rows, and promotes the
// dtype. Call it before adding results.
syn_status syn_batch_join(syn_batch *batch, const syn_tensor *b);

// Adds the next result, uninitialised. After the batch's axes it has none for a `rank` of 0, [cols]
// for 1 and [rows, cols] for 2. Pass 1 for the sizes that it lacks.
syn_status syn_batch_result(syn_batch *batch, syn_dtype dtype, int rank, ptrdiff_t rows,
                            ptrdiff_t cols);

// The row-major part of a result that belongs to matrix `index`. A vector is one row.
syn_matrix syn_batch_output(const syn_batch *batch, int result, ptrdiff_t index);

// An uninitialised matrix that lasts until the batch is closed.
syn_status syn_batch_work(syn_batch *batch, ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype,
                          syn_major major, syn_matrix *work);

// Copies and casts matrix `index` of `source`, which is the input or was joined, with no checks.
void syn_batch_copy(const syn_batch *batch, const syn_tensor *source, ptrdiff_t index,
                    syn_matrix work);

// Copies matrix `index` of the input as the flags say, and refuses one that is not finite. Unless
// `scale` is NULL, a huge or tiny matrix is divided by a power of two, which `*scale` gets; else 1.
syn_status syn_batch_load(const syn_batch *batch, ptrdiff_t index, syn_matrix work, double *scale);

// The power of two by which to divide a matrix of that largest magnitude so that fourth powers are
// safe, which is 1 for all ordinary ones.
double syn_safe_scale(double largest, syn_dtype dtype);

// Fails with "the matrix at [1, 2] of the batch PROBLEM", or "the matrix PROBLEM".
syn_status syn_batch_fail(const syn_batch *batch, ptrdiff_t index, const char *problem);

// Delivers result i to outs[i], unless that is NULL or `status` is a failure, and frees the rest.
syn_status syn_close_batch(syn_batch *batch, syn_status status, syn_tensor *const *outs);
