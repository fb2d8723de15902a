#include "modules/fft/compute/axis.h"

#include "base/dtype.h"
#include "base/error.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/parts.h"
#include "layout/strides.h"
#include "modules/fft/compute/rows.h"

static syn_status new_like(const syn_tensor *like, int32_t axis, int32_t length, syn_dtype dtype,
                           syn_tensor *made) {
  syn_shape shape = syn_shape_of(like);
  shape.sizes[axis] = length;
  return syn_new_tensor(shape.sizes, shape.rank, dtype, made);
}

// The first `used` elements along the axis, padded to `length` in a contiguous copy.
static syn_status padded_copy(const syn_tensor *a, int32_t axis, int32_t used, int32_t length,
                              syn_dtype dtype, syn_tensor *copy) {
  SYN_TRY(new_like(a, axis, length, dtype, copy));
  if (used > a->shape[axis]) used = a->shape[axis];
  if (used < length) memset(syn_data(copy), 0, (size_t)(syn_size(copy) * syn_width(dtype)));
  const syn_tensor source = syn_narrowed(a, axis, 0, used),
                   target = syn_narrowed(copy, axis, 0, used);
  if (used) syn_copy_into(&target, &source);
  return SYN_OK;
}

static syn_status fitted(const syn_tensor *a, int32_t axis, int32_t length, syn_dtype dtype,
                         syn_tensor *dense) {
  return a->shape[axis] == length ? syn_dense_as(a, dtype, dense)
                                  : padded_copy(a, axis, length, length, dtype, dense);
}

// Each row has all the axes from the request's on.
static syn_fft_rows rows_of(const syn_fft_request *request, const syn_tensor *from,
                            const syn_tensor *to) {
  syn_fft_rows rows = {
      syn_data(from),      syn_data(to),  syn_width(from->dtype), syn_width(to->dtype), 1,
      request->is_inverse, request->scale};
  for (int32_t i = 0; i < request->axis; i++) rows.count *= to->shape[i];
  for (int32_t i = request->axis; i < to->rank; i++) {
    rows.from_step *= from->shape[i];
    rows.to_step *= to->shape[i];
  }
  return rows;
}

// The first term of a Hermitian series is real.
static void fix_first_terms(char *at, ptrdiff_t step, ptrdiff_t count, bool is_double, float by) {
  for (ptrdiff_t i = 0; i < count; i++) {
    double *wide = (double *)(at + i * step);
    float *narrow = (float *)(at + i * step);
    if (is_double) {
      wide[0] *= by;
      wide[1] = 0;
    } else {
      narrow[0] *= by;
      narrow[1] = 0;
    }
  }
}

// Real numbers that no method halves are transformed as complex ones. The missing
// half of a spectrum would add the conjugate of what the given half does, which doubles the real
// part.
static syn_status as_complex(const syn_fft_request *request, const syn_tensor *a,
                             const syn_tensor *result, syn_tensor *made) {
  const syn_fft_key key = request->plan->key;
  const syn_dtype dtype = syn_complex_dtype(result->dtype);
  const bool gives_real = dtype != result->dtype;
  const int32_t axis = request->axis, half = key.n / 2 + 1;
  SYN_TRY(padded_copy(a, axis, gives_real ? half : key.n, key.n, dtype, made));
  SYN_TRY(new_like(a, axis, key.n, dtype, made + 1));
  syn_fft_rows rows = rows_of(request, made, made + 1);
  if (gives_real) {
    fix_first_terms(rows.from, rows.from_step, rows.count, key.is_double, 0.5F);
    rows.scale *= 2;
    rows.has_half = true;
  }
  SYN_TRY(syn_fft_complex_rows(request->plan, &rows));
  if (!gives_real) fix_first_terms(rows.to, rows.to_step, rows.count, key.is_double, 1);
  const syn_tensor wanted =
      gives_real ? syn_part_of(made + 1, 0) : syn_narrowed(made + 1, axis, 0, half);
  syn_copy_into(result, &wanted);
  return SYN_OK;
}

// Takes the axis as it lies. The caller releases the two tensors of `made`.
static syn_status in_order(const syn_fft_request *request, const syn_tensor *a,
                           const syn_tensor *result, ptrdiff_t columns, syn_tensor *made) {
  const syn_fft_layout *plan = request->plan;
  if (plan->key.is_real && !syn_fft_is_halved(plan)) return as_complex(request, a, result, made);
  const bool gives_real = !syn_is_complex(result->dtype);
  const syn_dtype dtype = plan->key.is_real && !gives_real ? syn_real_dtype(result->dtype)
                                                           : syn_complex_dtype(result->dtype);
  SYN_TRY(fitted(a, request->axis, gives_real ? plan->key.n / 2 + 1 : plan->key.n, dtype, made));
  const syn_fft_rows rows = rows_of(request, made, result);
  if (columns > 1) return syn_fft_smooth_columns(plan, &rows, columns);
  if (!plan->key.is_real) return syn_fft_complex_rows(plan, &rows);
  if (gives_real) return syn_fft_to_real_rows(plan, &rows);
  SYN_TRY(syn_fft_from_real_rows(plan, &rows));
  if (plan->kept) fix_first_terms(rows.to, rows.to_step, rows.count, plan->key.is_double, 1);
  return SYN_OK;
}

// Makes the axis the last one first. `made` has three tensors.
static syn_status transposed(syn_fft_request request, syn_tensor a, syn_tensor result,
                             syn_tensor *made) {
  syn_swap_axes(&a, request.axis, a.rank - 1);
  syn_swap_axes(&result, request.axis, a.rank - 1);
  request.axis = a.rank - 1;
  SYN_TRY(syn_new_tensor(result.shape, result.rank, result.dtype, made + 2));
  SYN_TRY(in_order(&request, &a, made + 2, 1, made));
  syn_copy_into(&result, made + 2);
  return SYN_OK;
}

syn_status syn_fft_along(const syn_fft_request *request, const syn_tensor *a,
                         const syn_tensor *result) {
  const syn_fft_layout *plan = request->plan;
  ptrdiff_t columns = 1;
  for (int32_t i = request->axis + 1; i < a->rank; i++) columns *= a->shape[i];
  const bool takes_columns = !plan->key.is_real && !plan->chirp && plan->whole.twiddles;
  syn_tensor made[3] = {0};
  const syn_status status = columns == 1 || takes_columns
                                ? in_order(request, a, result, columns, made)
                                : transposed(*request, *a, *result, made);
  for (int i = 0; i < 3; i++) syn_release(made + i);
  return status;
}
