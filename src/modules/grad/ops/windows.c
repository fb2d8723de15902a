// Gradients of convolution and pooling.
#include "modules/grad/compute/windows.h"
#include "base/dtype.h"
#include "modules/nn/compute/padding.h"
#include "modules/nn/ops/windows.h"
#include "ops/arguments.h"
#include "ops/result.h"
#include <string.h>
#include <synor/conv_gradients.h>

typedef struct operands {
  syn_tensor x, gradient, result;
} operands;

static syn_status open_operands(operands *own, const syn_tensor *x, const syn_tensor *gradient,
                                const int32_t *sizes) {
  SYN_TRY(syn_check_real(x->dtype));
  SYN_TRY(syn_check_real(gradient->dtype));
  SYN_TRY(syn_dense_as(gradient, SYN_FP32, &own->gradient));
  return syn_new_tensor(sizes, 4, SYN_FP32, &own->result);
}

static syn_status close_operands(operands *own, syn_status status, syn_tensor *out) {
  syn_release(&own->x);
  syn_release(&own->gradient);
  if (status == SYN_OK) return syn_deliver_built(&own->result, out);
  syn_release(&own->result);
  return status;
}

static syn_status refuse_gradient(const syn_tensor *gradient, const syn_tensor *x) {
  return SYN_FAIL(SHAPE, "gradient %T does not fit the result for input %T", gradient, x);
}

static syn_status by_weight(operands *own, const syn_tensor *x, const syn_tensor *gradient,
                            const int32_t *window, const syn_conv_options *options) {
  int32_t sizes[4];
  SYN_TRY(syn_check_image(x, 2));
  SYN_TRY(syn_count_windows(x, window, options, sizes));
  const int32_t groups = options->groups, *given = gradient->shape;
  if (gradient->rank != 4 || given[0] != sizes[0] || given[2] > sizes[2] || given[3] > sizes[3])
    return refuse_gradient(gradient, x);
  if (groups < 1 || sizes[1] % groups || given[1] % groups)
    return SYN_FAIL(ARGUMENT, "groups must divide %d and %d channels, not be %d", sizes[1],
                    given[1], groups);
  SYN_TRY(open_operands(own, x, gradient,
                        (const int32_t[]){given[1], sizes[1] / groups, window[0], window[1]}));
  if (!syn_size(&own->result)) return SYN_OK;
  if (!syn_size(gradient)) {
    memset(own->result.base, 0, (size_t)syn_size(&own->result) * 4);
    return SYN_OK;
  }
  SYN_TRY(syn_pad_image(x, options->padding, options->padding, 0, &own->x));
  return syn_run_filter_gradient(&own->x, &own->gradient, options, &own->result);
}

syn_status syn_conv2d_weight_gradient(const syn_tensor *x, const syn_tensor *gradient,
                                      const int32_t *window, const syn_conv_options *options,
                                      syn_tensor *out) {
  SYN_BEGIN("conv2d_weight_gradient", TENSOR(x), TENSOR(gradient), ARRAY(window, 2),
            POINTER(options), OUT(out));
  operands own = {0};
  return close_operands(&own, by_weight(&own, x, gradient, window, options), out);
}

static syn_status by_pooled(operands *own, const syn_tensor *x, const syn_tensor *gradient,
                            const syn_pool_options *options) {
  int32_t sizes[4];
  SYN_TRY(syn_count_pools(x, options, sizes));
  if (!syn_has_shape(gradient, sizes, 4)) return refuse_gradient(gradient, x);
  SYN_TRY(open_operands(own, x, gradient, x->shape));
  SYN_TRY(syn_dense_as(x, SYN_FP32, &own->x));
  if (syn_size(x)) syn_run_max_pool_gradient(&own->x, &own->gradient, options, &own->result);
  return SYN_OK;
}

syn_status syn_max_pool2d_gradient(const syn_tensor *x, const syn_tensor *gradient,
                                   const syn_pool_options *options, syn_tensor *out) {
  SYN_BEGIN("max_pool2d_gradient", TENSOR(x), TENSOR(gradient), POINTER(options), OUT(out));
  operands own = {0};
  return close_operands(&own, by_pooled(&own, x, gradient, options), out);
}
