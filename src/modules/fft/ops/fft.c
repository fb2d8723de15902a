#include <synor/fft.h>

#include "base/dtype.h"
#include "compute/temporary.h"
#include "kernels/reals.h"
#include "layout/strides.h"
#include "modules/fft/compute/axis.h"
#include "ops/arguments.h"
#include "ops/result.h"

static syn_status lay_out(syn_transform transform, int32_t n, syn_dtype dtype,
                          syn_fft_layout *layout) {
  if ((unsigned)transform > SYN_TRANSFORM_IHFFT)
    return SYN_FAIL(ARGUMENT, "%d is not a transform", (int)transform);
  if (n < 1) return SYN_FAIL(ARGUMENT, "needs a length n of 1 or more, not %d", n);
  const syn_fft_key key = {n, transform >= SYN_TRANSFORM_RFFT, syn_real_dtype(dtype) == SYN_FP64};
  return syn_fft_lay_out(key, layout);
}

syn_status syn_fft_plan(syn_transform transform, int32_t n, syn_dtype dtype, syn_tensor *result) {
  SYN_BEGIN("fft_plan", RESULT(result));
  SYN_TRY(syn_check_dtype(dtype));
  syn_fft_layout layout;
  syn_tensor plan;
  SYN_TRY(lay_out(transform, n, dtype, &layout));
  SYN_TRY(syn_fft_build(&layout, &plan));
  *result = plan;
  return SYN_OK;
}

static syn_status use_plan(const syn_tensor *plan, syn_fft_layout *layout) {
  const bool has_room = plan->dtype == SYN_INT32 && syn_dense_size(plan) == layout->words;
  const syn_fft_key *key = has_room ? syn_data(plan) : NULL, wanted = layout->key;
  if (!key || key->n != wanted.n || key->is_real != wanted.is_real ||
      key->is_double != wanted.is_double)
    return SYN_FAIL(ARGUMENT, "the plan is not for this transform, length and precision");
  layout->tables = syn_data(plan);
  return SYN_OK;
}

static double scale_of(syn_scaling scaling, bool is_inverse, double n) {
  if (scaling == SYN_SCALING_ORTHO) return ((syn_f64)wasm_f64x2_sqrt(wasm_f64x2_splat(1 / n)))[0];
  return is_inverse == (scaling == SYN_SCALING_BACKWARD) ? 1 / n : 1;
}

static syn_status run(const syn_fft_request *request, syn_fft_layout *layout, const syn_tensor *a,
                      const syn_tensor *result) {
  if (!syn_size(result)) return SYN_OK;
  if (layout->tables) return syn_fft_along(request, a, result);
  syn_tensor plan;
  SYN_TRY(syn_fft_build(layout, &plan));
  const syn_status status = syn_fft_along(request, a, result);
  syn_release(&plan);
  return status;
}

syn_status syn_fft(syn_transform transform, const syn_tensor *a, int32_t n, int32_t axis,
                   syn_scaling scaling, const syn_tensor *plan, syn_tensor *out) {
  SYN_BEGIN("fft", TENSOR(a), OPTIONAL_TENSOR(plan), OUT(out));
  if ((unsigned)scaling > SYN_SCALING_FORWARD)
    return SYN_FAIL(ARGUMENT, "%d is not a scaling", (int)scaling);
  SYN_TRY(syn_resolve_axis(&axis, a->rank));
  syn_fft_layout layout;
  SYN_TRY(lay_out(transform, n, a->dtype, &layout));
  if (plan) SYN_TRY(use_plan(plan, &layout));
  const bool takes_real = transform == SYN_TRANSFORM_RFFT || transform == SYN_TRANSFORM_IHFFT;
  if (takes_real && syn_is_complex(a->dtype))
    return SYN_FAIL(DTYPE, "needs real numbers, not %t; use fft, or take the real part", a->dtype);
  syn_shape shape = syn_shape_of(a);
  shape.sizes[axis] = takes_real ? n / 2 + 1 : n;
  syn_dtype dtype = syn_complex_dtype(a->dtype);
  if (layout.key.is_real && !takes_real) dtype = syn_real_dtype(dtype);
  SYN_TRY(syn_check_out(out, &shape, dtype));

  const bool is_inverse = transform % 2;
  const syn_fft_request request = {&layout, axis, is_inverse, scale_of(scaling, is_inverse, n)};
  if (out->base && syn_dense_size(out) > 0 && !syn_may_overlap(out, a) &&
      !(plan && syn_may_overlap(out, plan)))
    return run(&request, &layout, a, out);
  syn_tensor result;
  SYN_TRY(syn_new_tensor(shape.sizes, shape.rank, dtype, &result));
  const syn_status status = run(&request, &layout, a, &result);
  return status == SYN_OK && out->base ? syn_deliver_built(&result, out)
                                       : syn_close_result(status, &result, out);
}
