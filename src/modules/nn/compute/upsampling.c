// A transposed convolution of a signal whose phases all have as many taps, as a vocoder's do. They
// are then more filters of one convolution, which reads the signal and the weights only once.
#include "modules/nn/compute/conv.h"

#include "base/error.h"
#include "compute/copy.h"
#include "compute/partition.h"
#include "compute/temporary.h"
#include "layout/strides.h"

// A piece has so many elements, or so many steps of the input if that is more.
enum { PIECE_ELEMENTS = 1 << 16, PIECE_STEPS = 256 };

typedef struct workspace {
  syn_tensor filters, bias; // with a row for each phase of each output channel
  syn_tensor phases;        // a piece of their results
} workspace;

bool syn_suits_upsampling(const syn_conv_call *call) {
  const int32_t stride = call->options->stride[1];
  return call->out->shape[2] == 1 && call->weight->shape[2] == 1 && !call->options->padding[0] &&
         call->options->dilation[1] == 1 && stride > 1 && call->weight->shape[3] % stride == 0;
}

static syn_status split_filters(const syn_conv_call *call, workspace *space) {
  const int32_t groups = call->options->groups, stride = call->options->stride[1];
  const int32_t *sizes = call->weight->shape, *steps = call->weight->strides;
  const int32_t channels = sizes[0] / groups, taps = sizes[3] / stride;
  const syn_tensor reversed = {.base = syn_data(call->weight),
                               .offset = (sizes[3] - stride) * steps[3],
                               .dtype = call->weight->dtype,
                               .rank = 5,
                               .shape = {groups, sizes[1], stride, channels, taps},
                               .strides = {groups > 1 ? channels * steps[0] : 0, steps[1], steps[3],
                                           steps[0], taps > 1 ? -stride * steps[3] : 0}};
  const syn_tensor repeated = {.base = (void *)call->bias,
                               .dtype = SYN_FP32,
                               .rank = 2,
                               .shape = {groups * sizes[1], stride},
                               .strides = {1, 0}};
  SYN_TRY(syn_copy_as(&repeated, SYN_FP32, &space->bias));
  SYN_TRY(syn_copy_as(&reversed, SYN_FP32, &space->filters));
  space->filters.shape[2] = syn_size(&repeated);
  syn_remove_axis(&space->filters, 0);
  syn_remove_axis(&space->filters, 0);
  syn_insert_axis(&space->filters, 2, 1, 0);
  return SYN_OK;
}

// Writes the outputs of the steps from `first` on. The padding may crop the first and last of them.
static void interleave(const syn_conv_call *call, const syn_tensor *phases, int32_t first) {
  const syn_tensor *out = call->out;
  const int32_t stride = call->options->stride[1], padding = call->options->padding[1];
  const int32_t end =
      (int32_t)syn_min((first + phases->shape[3]) * stride, padding + out->shape[3]);
  for (int32_t at = (int32_t)syn_max(first * stride, padding); at < end;) {
    const int32_t count = (int32_t)syn_min(stride - at % stride, end - at);
    const int32_t steps = count == stride ? (end - at) / stride : 1, row = phases->strides[1];
    syn_tensor to = syn_borrow(out), from = syn_borrow(phases);
    to.shape[2] = steps, to.shape[3] = count, to.strides[2] = stride;
    to.offset += at - padding;
    from.shape[1] = to.shape[1], from.shape[2] = steps, from.shape[3] = count;
    from.strides[1] = stride * row, from.strides[2] = 1, from.strides[3] = row;
    from.offset += at % stride * row + at / stride - first;
    syn_copy_into(&to, &from);
    at += steps * count;
  }
}

static syn_status run_pieces(const syn_conv_call *call, workspace *space) {
  SYN_TRY(split_filters(call, space));
  syn_conv_options options = {
      {1, 1}, {0, 0}, {1, 1}, call->options->groups, call->options->activation};
  const int32_t stride = call->options->stride[1], padding = call->options->padding[1];
  const int32_t begin = padding / stride, end = (padding + call->out->shape[3] - 1) / stride + 1;
  const int32_t batches = call->out->shape[0], rows = space->filters.shape[0];
  const int32_t most = (int32_t)syn_even_blocks(
      end - begin, syn_max(PIECE_ELEMENTS / batches / rows, PIECE_STEPS), 16);
  SYN_TRY(syn_new_tensor((const int32_t[]){batches, rows, 1, most}, 4, SYN_FP32, &space->phases));
  for (int32_t first = begin; first < end; first += most) {
    const syn_tensor phases =
        syn_narrowed(&space->phases, 3, 0, (int32_t)syn_min(most, end - first));
    options.padding[1] = space->filters.shape[3] - 1 - first;
    SYN_TRY(syn_convolve_any(
        &(syn_conv_call){call->x, &space->filters, space->bias.base, &options, &phases}));
    interleave(call, &phases, first);
  }
  return SYN_OK;
}

syn_status syn_run_upsampling(const syn_conv_call *call) {
  workspace space = {0};
  const syn_status status = run_pieces(call, &space);
  syn_release(&space.filters);
  syn_release(&space.bias);
  syn_release(&space.phases);
  return status;
}
