// Each plane is padded into scratch space, and split by the phases of the strides. Every tap then
// reads one unbroken run, however narrow the rows.
#include "modules/nn/compute/conv.h"

#include "base/memory.h"
#include "compute/panels.h"
#include "compute/scratch.h"
#include "compute/span.h"
#include "compute/temporary.h"
#include "modules/nn/kernels/activations.h"
#include "modules/nn/kernels/taps.h"

typedef struct depthwise_job {
  const syn_conv_call *call;
  ptrdiff_t stride[2], sizes[2]; // the second, of one phase
  ptrdiff_t taps, count, staged_floats;
  int32_t *offsets;
} depthwise_job;

static ptrdiff_t place_of(const depthwise_job *job, ptrdiff_t row, ptrdiff_t col) {
  const ptrdiff_t phase = row % job->stride[0] * job->stride[1] + col % job->stride[1];
  return (phase * job->sizes[0] + row / job->stride[0]) * job->sizes[1] + col / job->stride[1];
}

static void stage_plane(const depthwise_job *job, syn_window plane, float *staged) {
  const int32_t *sizes = job->call->x->shape + 2, *padding = job->call->options->padding;
  const ptrdiff_t *stride = job->stride;
  memset(staged, 0, (size_t)job->staged_floats * 4);
  for (ptrdiff_t row = 0; row < syn_min(stride[0], sizes[0]); row++) {
    for (ptrdiff_t col = 0; col < syn_min(stride[1], sizes[1]); col++) {
      const ptrdiff_t rows = syn_ceil_div(sizes[0] - row, stride[0]),
                      cols = syn_ceil_div(sizes[1] - col, stride[1]);
      const syn_window from = {syn_window_at(plane, row, col).data,
                               rows > 1 ? plane.row_step * stride[0] : 0,
                               cols > 1 ? plane.col_step * stride[1] : 0};
      float *to = staged + place_of(job, row + padding[0], col + padding[1]);
      syn_copy_2d((syn_window){(char *)to, job->sizes[1] * 4, 4}, from, rows, cols, 4);
    }
  }
}

static void run_plane(const void *context, ptrdiff_t task, char *scratch) {
  const depthwise_job *job = context;
  const syn_conv_call *call = job->call;
  const syn_tensor *x = call->x, *out = call->out;
  const ptrdiff_t channel = task % x->shape[1], copies = out->shape[1] / x->shape[1];
  const ptrdiff_t rows = out->shape[2], cols = out->shape[3];
  float *staged = (float *)scratch, *sums = staged + job->staged_floats;
  syn_window plane = syn_first_matrix(x);
  plane.data += (task / x->shape[1] * x->strides[0] + channel * x->strides[1]) * 4;
  stage_plane(job, plane, staged);
  for (ptrdiff_t i = 0; i < copies; i++) {
    const ptrdiff_t filter = channel * copies + i;
    const float *weights = (const float *)syn_data(call->weight) + filter * job->taps;
    syn_add_taps(&(syn_taps_run){job->count, job->taps, staged, weights, job->offsets,
                                 call->bias[filter], sums});
    syn_activate_span(syn_activation_kernel(call->options->activation), sums, job->count);
    syn_window target = syn_first_matrix(out);
    target.data += (task / x->shape[1] * out->strides[0] + filter * out->strides[1]) * 4;
    syn_copy_2d(target, (syn_window){(char *)sums, job->sizes[1] * 4, 4}, rows, cols, 4);
  }
}

syn_status syn_run_depthwise_conv(const syn_conv_call *call) {
  const syn_conv_options *options = call->options;
  const int32_t *kernel = call->weight->shape + 2;
  depthwise_job job = {call, .taps = kernel[0] * kernel[1]};
  int64_t floats = 1;
  for (int i = 0; i < 2; i++) {
    const ptrdiff_t padded =
        syn_max(call->x->shape[2 + i] + options->padding[i], syn_conv_reach(call, i));
    job.stride[i] = syn_min(options->stride[i], padded);
    job.sizes[i] = syn_ceil_div(padded, job.stride[i]);
    floats *= (int64_t)job.stride[i] * job.sizes[i];
  }
  if (floats > SYN_MAX_SIZE / 16) return syn_out_of_memory(8 * (uint64_t)floats);
  job.count =
      syn_round_up((call->out->shape[2] - 1) * job.sizes[1] + call->out->shape[3], SYN_BLOCK);
  job.staged_floats = syn_round_up((ptrdiff_t)floats, SYN_BLOCK) + SYN_BLOCK;
  syn_storage *storage;
  void *offsets;
  SYN_TRY(syn_new_scratch(4 * (uint64_t)job.taps, &storage, &offsets));
  job.offsets = offsets;
  for (ptrdiff_t i = 0; i < job.taps; i++)
    job.offsets[i] = (int32_t)place_of(&job, i / kernel[1] * options->dilation[0],
                                       i % kernel[1] * options->dilation[1]);
  const syn_work work = (syn_work)syn_size(call->out) * job.taps / 10;
  const syn_status status = syn_run_tasks(call->x->shape[0] * call->x->shape[1], work,
                                          4 * (job.staged_floats + job.count), run_plane, &job);
  syn_storage_release(storage);
  return status;
}
