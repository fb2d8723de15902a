// Readies a convolution's operands for the method that suits it.
#include "modules/nn/compute/conv.h"

#include "layout/strides.h"
#include "modules/nn/compute/padding.h"

// A long signal is padded a piece at a time: of so many elements, or so many outputs if that is
// more.
enum { PIECE_ELEMENTS = 1 << 18, PIECE_OUTPUTS = 512 };

// With more filters for each channel, panels of them share their loads.
static bool is_depthwise(const syn_conv_call *call) {
  return call->weight->shape[1] == 1 && call->out->shape[1] / call->options->groups < 4;
}

static syn_status run_method(syn_conv_call call) {
  const bool is_winograd = syn_suits_winograd(&call), pads_itself = is_depthwise(&call);
  int32_t before[2] = {0}, after[2] = {0};
  for (int i = 0; i < 2 && !pads_itself; i++) {
    const int32_t reach = syn_conv_reach(&call, i) + (is_winograd ? call.out->shape[2 + i] % 2 : 0);
    before[i] = call.options->padding[i];
    after[i] = (int32_t)syn_max(reach - before[i] - call.x->shape[2 + i], 0);
  }
  syn_tensor padded = {0}, dense = {0};
  syn_status status = syn_pad_image(call.x, before, after, 0, &padded);
  call.x = &padded;
  if (status == SYN_OK && is_winograd && padded.strides[3] != 1) {
    status = syn_dense_as(&padded, SYN_FP32, &dense);
    call.x = &dense;
  }
  if (status == SYN_OK)
    status = (pads_itself   ? syn_run_depthwise_conv
              : is_winograd ? syn_run_winograd_conv
                            : syn_run_conv)(&call);
  syn_release(&dense);
  syn_release(&padded);
  return status;
}

// Gives `count` columns of the result, from the part of the image that they read.
static syn_status run_piece(syn_conv_call call, int32_t first, int32_t count) {
  syn_conv_options options = *call.options;
  syn_tensor x = syn_borrow(call.x), weight = *call.weight;
  const syn_tensor out = syn_narrowed(call.out, 3, first, count);
  call = (syn_conv_call){&x, &weight, call.bias, &options, &out};
  options.padding[1] -= first * options.stride[1];
  for (int i = 0; i < 2; i++) {
    const ptrdiff_t start = syn_max(-options.padding[i], 0);
    const ptrdiff_t end = syn_min(syn_conv_reach(&call, i) - options.padding[i], x.shape[2 + i]);
    options.padding[i] += (int32_t)start;
    if (start < end) {
      x = syn_narrowed(&x, 2 + i, (int32_t)start, (int32_t)(end - start));
    } else {
      // The windows hold only padding.
      x.shape[2 + i] = options.padding[i] = 0;
    }
  }
  return run_method(call);
}

static syn_status run_pieces(const syn_conv_call *call) {
  const int32_t *sizes = call->x->shape, width = call->out->shape[3];
  const ptrdiff_t fitting =
      PIECE_ELEMENTS / syn_max(sizes[0] * sizes[1], 1) / call->options->stride[1];
  const ptrdiff_t pieces = syn_ceil_div(width, syn_max(fitting, PIECE_OUTPUTS));
  const ptrdiff_t most = syn_round_up(syn_ceil_div(width, pieces), 16);
  for (ptrdiff_t first = 0; first < width; first += most)
    SYN_TRY(run_piece(*call, (int32_t)first, (int32_t)syn_min(most, width - first)));
  return SYN_OK;
}

static syn_status run_whole(syn_conv_call call) {
  const syn_tensor *out = call.out;
  if (syn_dense_size(out) >= 0 && out->strides[3] == 1) return run_piece(call, 0, out->shape[3]);
  syn_tensor dense;
  SYN_TRY(syn_new_tensor(out->shape, 4, SYN_FP32, &dense));
  call.out = &dense;
  const syn_status status = run_piece(call, 0, out->shape[3]);
  if (status == SYN_OK) syn_copy_into(out, &dense);
  syn_release(&dense);
  return status;
}

syn_status syn_convolve_any(const syn_conv_call *call) {
  syn_tensor weight;
  SYN_TRY(syn_dense_as(call->weight, is_depthwise(call) ? SYN_FP32 : call->weight->dtype, &weight));
  syn_conv_call own = *call;
  own.weight = &weight;
  const bool is_signal = call->out->shape[2] == 1 && weight.shape[2] == 1;
  const syn_status status = is_signal ? run_pieces(&own) : run_whole(own);
  syn_release(&weight);
  return status;
}
