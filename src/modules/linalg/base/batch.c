#include "modules/linalg/base/batch.h"

#include "base/dtype.h"
#include "compute/temporary.h"
#include "ops/result.h"

static syn_status include_operand(syn_batch *batch, const syn_tensor *operand) {
  const syn_dtype dtype = operand->dtype;
  if (syn_real_dtype(dtype) == SYN_FP64) batch->real_dtype = SYN_FP64;
  const bool is_complex = syn_is_complex(dtype) || syn_is_complex(batch->dtype);
  batch->dtype = is_complex ? syn_complex_dtype(batch->real_dtype) : batch->real_dtype;
  SYN_TRY(syn_broadcast_into(&batch->shape, operand->shape, operand->rank - 2));
  int32_t count;
  SYN_TRY(syn_checked_size(batch->shape.sizes, batch->shape.rank, &count));
  batch->count = count;
  return SYN_OK;
}

syn_status syn_open_batch(syn_batch *batch, const syn_tensor *a, unsigned flags) {
  if (a->rank < 2) return SYN_FAIL(SHAPE, "needs a matrix or a batch of them, not shape %T", a);
  *batch = (syn_batch){.input = *a,
                       .flags = flags,
                       .dtype = SYN_FP32,
                       .real_dtype = SYN_FP32,
                       .rows = a->shape[a->rank - 2],
                       .cols = a->shape[a->rank - 1]};
  if (flags & SYN_NEEDS_SQUARE && batch->rows != batch->cols)
    return SYN_FAIL(SHAPE, "needs a square matrix or a batch of them, not shape %T", a);
  return include_operand(batch, a);
}

syn_status syn_batch_join(syn_batch *batch, const syn_tensor *b) {
  if (b->rank < 2 || b->shape[b->rank - 2] != batch->rows)
    return SYN_FAIL(SHAPE, "b %T must have as many rows as a %T", b, &batch->input);
  return include_operand(batch, b);
}

syn_status syn_batch_result(syn_batch *batch, syn_dtype dtype, int rank, ptrdiff_t rows,
                            ptrdiff_t cols) {
  syn_shape shape = batch->shape;
  if (rank > 1) shape.sizes[shape.rank++] = (int32_t)rows;
  if (rank > 0) shape.sizes[shape.rank++] = (int32_t)cols;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, dtype, batch->results + batch->result_count));
  batch->result_count++;
  return SYN_OK;
}

syn_matrix syn_batch_output(const syn_batch *batch, int result, ptrdiff_t index) {
  const syn_tensor *whole = batch->results + result;
  const int rank = whole->rank - batch->shape.rank;
  const ptrdiff_t rows = rank > 1 ? whole->shape[whole->rank - 2] : 1,
                  cols = rank > 0 ? whole->shape[whole->rank - 1] : 1,
                  width = syn_width(whole->dtype);
  return (syn_matrix){
      (char *)whole->base + index * rows * cols * width, rows, cols, cols, 1, width, whole->dtype};
}

syn_status syn_batch_work(syn_batch *batch, ptrdiff_t rows, ptrdiff_t cols, syn_dtype dtype,
                          syn_major major, syn_matrix *work) {
  return syn_matrix_new(rows, cols, dtype, major, batch->work + batch->work_count++, work);
}

void syn_batch_copy(const syn_batch *batch, const syn_tensor *source, ptrdiff_t index,
                    syn_matrix work) {
  if (!work.rows || !work.cols) return;
  const int rank = source->rank - 2;
  const ptrdiff_t width = syn_width(source->dtype);
  ptrdiff_t offset = source->offset;
  for (int back = 1; back <= rank; back++) {
    const int32_t size = batch->shape.sizes[batch->shape.rank - back];
    if (source->shape[rank - back] > 1) offset += index % size * source->strides[rank - back];
    index /= size;
  }
  const int32_t *sizes = source->shape + rank, *steps = source->strides + rank;
  syn_matrix_copy(work, (syn_matrix){(char *)source->base + offset * width, sizes[0], sizes[1],
                                     steps[0], steps[1], width, source->dtype});
}

// Halving keeps the copies large, and so fast.
static void mirror_lower(syn_matrix m) {
  if (m.rows > 8) {
    const ptrdiff_t half = m.rows / 2, rest = m.rows - half;
    syn_matrix_copy(syn_submatrix(m, 0, half, half, rest),
                    syn_adjoint(syn_submatrix(m, half, 0, rest, half)));
    mirror_lower(syn_submatrix(m, 0, 0, half, half));
    mirror_lower(syn_submatrix(m, half, half, rest, rest));
    return;
  }
  for (ptrdiff_t i = 0; i < m.rows; i++)
    for (ptrdiff_t j = 0; j <= i; j++) {
      const syn_scalar entry = syn_entry(m, i, j);
      syn_set_entry(m, j, i, (syn_scalar){entry.re, i == j ? 0 : -entry.im});
    }
}

double syn_safe_scale(double largest, syn_dtype dtype) {
  const int exponent = syn_exponent_of(largest), most = syn_is_single(dtype) ? 126 : 1022;
  if (largest == 0 || syn_abs(exponent) < most / 6) return 1;
  // An even power has an exact square root.
  return syn_two_to((int)syn_max(-most, syn_min(exponent, most)) / 2 * 2);
}

syn_status syn_batch_load(const syn_batch *batch, ptrdiff_t index, syn_matrix work, double *scale) {
  syn_batch_copy(batch, &batch->input, index, work);
  if (batch->flags & (SYN_READS_LOWER | SYN_READS_UPPER)) {
    const syn_matrix lower = batch->flags & SYN_READS_LOWER ? work : syn_transposed(work);
    if (batch->flags & SYN_IS_HERMITIAN)
      mirror_lower(lower);
    else
      syn_zero_upper(lower);
  }
  const double largest = syn_matrix_largest(work);
  if (!(largest <= DBL_MAX))
    return syn_batch_fail(batch, index, "holds NaN or an infinity; replace those first");
  if (!scale) return SYN_OK;
  *scale = syn_safe_scale(largest, work.dtype);
  syn_matrix_scale(work, 1 / *scale);
  return SYN_OK;
}

syn_status syn_batch_fail(const syn_batch *batch, ptrdiff_t index, const char *problem) {
  if (!batch->shape.rank) return SYN_FAIL(LINALG, "the matrix %s", problem);
  int32_t place[SYN_MAX_RANK];
  for (int axis = batch->shape.rank - 1; axis >= 0; axis--) {
    place[axis] = (int32_t)(index % batch->shape.sizes[axis]);
    index /= batch->shape.sizes[axis];
  }
  return SYN_FAIL(LINALG, "the matrix at %S of the batch %s", place, batch->shape.rank, problem);
}

syn_status syn_close_batch(syn_batch *batch, syn_status status, syn_tensor *const *outs) {
  for (int i = 0; i < batch->work_count; i++) syn_storage_release(batch->work[i]);
  // All are checked first, so that a failure leaves every `out` as it was.
  for (int i = 0; i < batch->result_count && status == SYN_OK; i++) {
    const syn_shape shape = syn_shape_of(batch->results + i);
    if (outs[i]) status = syn_check_out(outs[i], &shape, batch->results[i].dtype);
  }
  for (int i = 0; i < batch->result_count; i++) {
    if (status == SYN_OK && outs[i])
      status = syn_deliver_built(batch->results + i, outs[i]);
    else
      syn_release(batch->results + i);
  }
  return status;
}
