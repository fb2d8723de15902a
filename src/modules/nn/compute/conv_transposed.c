// The outputs of a transposed convolution that lie a stride apart, a phase, all use the same taps.
// So each phase is a plain convolution at stride 1, with those taps reversed, and no zeros are
// stuffed.
#include "modules/nn/compute/conv.h"

#include "base/error.h"
#include "compute/copy.h"
#include "compute/temporary.h"
#include "layout/strides.h"

static int32_t common_divisor(int32_t a, int32_t b) { return b ? common_divisor(b, a % b) : a; }

typedef struct phase {
  syn_tensor filters; // [groups, out / groups, in / groups, height, width]
  syn_tensor out;
  syn_conv_options options;
} phase;

// Keeps the outputs along `axis` from `first` on, a stride apart, and the taps that reach them.
static void narrow_phase(phase *own, int axis, int32_t first) {
  syn_tensor *filters = &own->filters, *out = &own->out;
  const int32_t stride = own->options.stride[axis], dilation = own->options.dilation[axis];
  const int32_t shift = first + own->options.padding[axis],
                common = common_divisor(stride, dilation);
  int32_t last = filters->shape[3 + axis] - 1;
  while (last >= 0 && (last * dilation - shift) % stride) last--;
  own->options.stride[axis] = 1;
  own->options.dilation[axis] = dilation / common;
  own->options.padding[axis] = last < 0 ? 0 : (last * dilation - shift) / stride;
  if (last < 0) filters->shape[2] = last = 0;
  filters->offset += last * filters->strides[3 + axis];
  filters->shape[3 + axis] = last / (stride / common) + 1;
  if (filters->shape[3 + axis] > 1) filters->strides[3 + axis] *= -(stride / common);
  out->offset += first * out->strides[2 + axis];
  out->shape[2 + axis] = (int32_t)syn_ceil_div(out->shape[2 + axis] - first, stride);
  if (out->shape[2 + axis] > 1) out->strides[2 + axis] *= stride;
}

static syn_status run_phase(const syn_conv_call *call, const phase *own) {
  const int32_t *sizes = own->filters.shape;
  syn_tensor x = syn_borrow(call->x), weight;
  x.shape[1] = sizes[0] * sizes[2]; // none for a phase with no taps, which is all bias
  SYN_TRY(syn_copy_as(&own->filters, SYN_FP32, &weight));
  weight.shape[1] *= sizes[0];
  syn_remove_axis(&weight, 0);
  const syn_status status =
      syn_convolve_any(&(syn_conv_call){&x, &weight, call->bias, &own->options, &own->out});
  syn_release(&weight);
  return status;
}

static syn_status run_phases(const syn_conv_call *call) {
  const int32_t groups = call->options->groups, *stride = call->options->stride;
  phase whole = {syn_borrow(call->weight), syn_borrow(call->out), *call->options};
  syn_tensor *filters = &whole.filters;
  filters->shape[0] /= groups;
  syn_insert_axis(filters, 0, groups, groups > 1 ? filters->shape[0] * filters->strides[0] : 0);
  syn_swap_axes(filters, 1, 2);
  for (int32_t row = 0; row < syn_min(stride[0], call->out->shape[2]); row++) {
    for (int32_t col = 0; col < syn_min(stride[1], call->out->shape[3]); col++) {
      phase own = whole;
      narrow_phase(&own, 0, row);
      narrow_phase(&own, 1, col);
      SYN_TRY(run_phase(call, &own));
    }
  }
  return SYN_OK;
}

syn_status syn_convolve_transposed(const syn_conv_call *call) {
  if (call->options->stride[0] == 1 && call->options->stride[1] == 1) return run_phases(call);
  // Each phase's taps are picked from nearby bytes once the input channels are the last axis.
  syn_tensor turned = syn_borrow(call->weight), weight;
  for (int32_t axis = 0; axis < 3; axis++) syn_swap_axes(&turned, axis, axis + 1);
  SYN_TRY(syn_dense_as(&turned, SYN_FP32, &weight));
  for (int32_t axis = 3; axis > 0; axis--) syn_swap_axes(&weight, axis, axis - 1);
  syn_conv_call own = *call;
  own.weight = &weight;
  const syn_status status =
      syn_suits_upsampling(&own) ? syn_run_upsampling(&own) : run_phases(&own);
  syn_release(&weight);
  return status;
}
