#include "modules/linalg/base/matrix.h"

#include "base/dtype.h"
#include "compute/copy.h"
#include "compute/gemm.h"
#include "compute/temporary.h"
#include "kernels/copy.h"
#include "layout/strides.h"
#include "modules/linalg/base/vectors.h"

// Up to this many elements, a copy costs less than planning its tiles.
enum { FEW_ELEMENTS = 4096 };

syn_matrix syn_matrix_over(void *data, ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype,
                           syn_major major) {
  const bool by_rows = major == SYN_BY_ROWS;
  const ptrdiff_t width = (ptrdiff_t)(syn_is_single(dtype) ? 4 : 8) << syn_dtype_slot(dtype) / 2;
  return (syn_matrix){data, rows, cols, by_rows ? cols : 1, by_rows ? 1 : rows, width, dtype};
}

syn_status syn_matrix_new(ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype, syn_major major,
                          syn_storage **storage, syn_matrix *matrix) {
  *storage = NULL;
  *matrix = syn_matrix_over(NULL, rows, cols, dtype, major);
  const uint64_t bytes = (uint64_t)rows * (uint64_t)cols * (uint64_t)matrix->width;
  return syn_new_scratch(bytes ? bytes : 1, storage, (void **)&matrix->data);
}

syn_matrix syn_submatrix(syn_matrix m, ptrdiff_t row, ptrdiff_t col, ptrdiff_t rows,
                         ptrdiff_t cols) {
  m.data = syn_at(m, row, col);
  m.rows = rows, m.cols = cols;
  return m;
}

syn_matrix syn_transposed(syn_matrix m) {
  return (syn_matrix){m.data,     m.cols,  m.rows,  m.col_step,
                      m.row_step, m.width, m.dtype, m.is_conjugated};
}

syn_matrix syn_adjoint(syn_matrix m) {
  m.is_conjugated = !m.is_conjugated && syn_dtype_slot(m.dtype) > 1;
  return syn_transposed(m);
}

syn_tensor syn_matrix_tensor(syn_matrix m) {
  return (syn_tensor){.base = m.data,
                      .dtype = m.dtype,
                      .rank = 2,
                      .shape = {(int32_t)m.rows, (int32_t)m.cols},
                      .strides = {(int32_t)m.row_step, (int32_t)m.col_step}};
}

// The matrix or its transpose, whichever has adjacent elements in each row; as one row if it can.
static syn_matrix as_runs(syn_matrix m) {
  if (m.col_step != 1) m = syn_transposed(m);
  if (m.row_step == m.cols) m.cols *= m.rows, m.rows = 1;
  return m;
}

static syn_window window_on(syn_matrix m) {
  return (syn_window){m.data, m.row_step * m.width, m.col_step * m.width};
}

void syn_matrix_copy(syn_matrix target, syn_matrix source) {
  if (!target.rows || !target.cols) return;
  if (target.dtype == source.dtype && target.rows * target.cols <= FEW_ELEMENTS &&
      target.rows == source.rows && target.cols == source.cols) {
    syn_copy_2d(window_on(target), window_on(source), target.rows, target.cols, target.width);
  } else {
    const syn_tensor to = syn_matrix_tensor(target), from = syn_matrix_tensor(source);
    syn_copy_into(&to, &from);
  }
  if (source.is_conjugated) syn_matrix_conjugate(target);
}

// memset calls out of wasm, which is slow for short runs. `bytes` is a multiple of 4.
static void clear(char *run, ptrdiff_t bytes) {
  if (bytes > 512) {
    memset(run, 0, (size_t)bytes);
    return;
  }
  // The compiler would turn stores of a constant back into memset.
  const volatile int32_t hidden = 0;
  const v128_t zeros = wasm_i32x4_splat(hidden);
  for (; bytes >= SYN_VECTOR; bytes -= SYN_VECTOR, run += SYN_VECTOR) wasm_v128_store(run, zeros);
  if (bytes & 8) wasm_v128_store64_lane(run, zeros, 0);
  if (bytes & 4) wasm_v128_store32_lane(run + bytes - 4, zeros, 0);
}

void syn_matrix_reset(syn_matrix m, double diagonal) {
  const syn_matrix runs = as_runs(m);
  for (ptrdiff_t i = 0; i < runs.rows; i++) clear(syn_at(runs, i, 0), runs.cols * m.width);
  for (ptrdiff_t i = 0; i < syn_min(m.rows, m.cols); i++)
    syn_set_entry(m, i, i, syn_real_scalar(diagonal));
}

void syn_matrix_scale(syn_matrix m, double factor) {
  if (factor == 1) return;
  m = as_runs(m);
  // The parts are scaled apart, so that an infinite one does not spoil the other.
  const syn_vectors *reals = syn_vectors_for(syn_is_single(m.dtype) ? SYN_FP32 : SYN_FP64);
  for (ptrdiff_t i = 0; i < m.rows; i++)
    reals->scale(m.cols << syn_dtype_slot(m.dtype) / 2, syn_real_scalar(factor), syn_at(m, i, 0));
}

void syn_matrix_conjugate(syn_matrix m) {
  m = as_runs(m);
  for (ptrdiff_t i = 0; i < m.rows; i++)
    syn_vectors_for(m.dtype)->conjugate(m.cols, syn_at(m, i, 0));
}

void syn_zero_upper(syn_matrix m) {
  if (m.col_step == 1)
    for (ptrdiff_t i = 0; i < syn_min(m.rows, m.cols - 1); i++)
      clear(syn_at(m, i, i + 1), (m.cols - 1 - i) * m.width);
  else
    for (ptrdiff_t j = 1; j < m.cols; j++) clear(syn_at(m, 0, j), syn_min(j, m.rows) * m.width);
}

double syn_matrix_largest(syn_matrix m) {
  m = as_runs(m);
  double most = 0;
  for (ptrdiff_t i = 0; i < m.rows; i++) {
    const double largest = syn_vectors_for(m.dtype)->largest(m.cols, syn_at(m, i, 0));
    if (largest > most || isnan(largest)) most = largest;
  }
  return most;
}

// The product cannot conjugate. And it takes blocks whose lines interleave to overlap, and would
// then copy all of `c` twice, where an operand is mostly far smaller.
static syn_status prepare_operand(syn_matrix m, const syn_tensor *c, syn_storage **storage,
                                  syn_tensor *operand) {
  *operand = syn_matrix_tensor(m);
  const bool is_small = m.rows * m.cols <= 2 * (ptrdiff_t)c->shape[0] * c->shape[1];
  if (!m.is_conjugated && !(is_small && syn_may_overlap(operand, c))) return SYN_OK;
  syn_matrix copy;
  SYN_TRY(syn_matrix_new(m.rows, m.cols, m.dtype, m.col_step == 1 ? SYN_BY_ROWS : SYN_BY_COLUMNS,
                         storage, &copy));
  syn_matrix_copy(copy, m);
  *operand = syn_matrix_tensor(copy);
  return SYN_OK;
}

syn_status syn_multiply(double alpha, syn_matrix a, syn_matrix b, double beta, syn_matrix c) {
  if (!c.rows || !c.cols) return SYN_OK;
  if (c.col_step != 1 && c.row_step == 1)
    return syn_multiply(alpha, syn_transposed(b), syn_transposed(a), beta, syn_transposed(c));
  const syn_tensor result = syn_matrix_tensor(c);
  syn_tensor left, right;
  syn_storage *copies[2] = {0};
  syn_status status = prepare_operand(a, &result, copies, &left);
  if (status == SYN_OK) status = prepare_operand(b, &result, copies + 1, &right);
  if (status == SYN_OK)
    status = syn_gemm(&(syn_product){&left, &right, &result, c.dtype, alpha, beta});
  syn_storage_release(copies[0]);
  syn_storage_release(copies[1]);
  return status;
}
