// Views of working matrices, and their product.
#pragma once

#include "base/error.h"
#include "modules/linalg/base/scalar.h"
#include <synor/tensor.h>

// Row-major if `col_step` is 1, and column-major if `row_step` is; the other is then the leading
// dimension. A view owns nothing.
typedef struct syn_matrix {
  char *data;
  ptrdiff_t rows, cols;
  ptrdiff_t row_step, col_step; // in elements
  ptrdiff_t width;              // the bytes of an element
  syn_dtype dtype;
  bool is_conjugated; // only syn_multiply's operands and syn_matrix_copy's source heed it
} syn_matrix;

typedef enum syn_major { SYN_BY_ROWS, SYN_BY_COLUMNS } syn_major;

// A view of adjacent elements.
syn_matrix syn_matrix_over(void *data, ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype,
                           syn_major major);

// A leading dimension for lines of `length` that keeps them out of each other's cache sets.
static inline ptrdiff_t syn_padded(ptrdiff_t length) { return length % 64 ? length : length + 16; }

// Uninitialised. Release `*storage`, which is NULL after a failure.
syn_status syn_matrix_new(ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype, syn_major major,
                          syn_storage **storage, syn_matrix *matrix);

static inline void *syn_at(syn_matrix m, ptrdiff_t row, ptrdiff_t col) {
  return m.data + (row * m.row_step + col * m.col_step) * m.width;
}
static inline syn_scalar syn_entry(syn_matrix m, ptrdiff_t row, ptrdiff_t col) {
  return syn_scalar_load(syn_at(m, row, col), m.dtype);
}
static inline void syn_set_entry(syn_matrix m, ptrdiff_t row, ptrdiff_t col, syn_scalar value) {
  syn_scalar_store(syn_at(m, row, col), m.dtype, value);
}

syn_matrix syn_submatrix(syn_matrix m, ptrdiff_t row, ptrdiff_t col, ptrdiff_t rows,
                         ptrdiff_t cols);
syn_matrix syn_transposed(syn_matrix m);
// The conjugate transpose.
syn_matrix syn_adjoint(syn_matrix m);

// The same elements as a borrowed tensor of rank 2.
syn_tensor syn_matrix_tensor(syn_matrix m);

// Copies and casts between views of any steps that share no element.
void syn_matrix_copy(syn_matrix target, syn_matrix source);

// These take row-major and column-major views.
// Zeros, with `diagonal` on the diagonal.
void syn_matrix_reset(syn_matrix m, double diagonal);
void syn_matrix_scale(syn_matrix m, double factor);
void syn_matrix_conjugate(syn_matrix m);
// Zeroes what is above the diagonal. Pass the transpose for what is below.
void syn_zero_upper(syn_matrix m);
// As syn_vectors' `largest`.
double syn_matrix_largest(syn_matrix m);

// c = alpha a b + beta c, where `a` and `b` may be transposed or adjoint views. All three may be
// blocks of one matrix, if `c` shares no element with the others. It allocates and uses threads, so
// a task must not call it.
syn_status syn_multiply(double alpha, syn_matrix a, syn_matrix b, double beta, syn_matrix c);
