// The gradient of cross-entropy: each row's softmax times the sum of its shares, less those shares.
#include "modules/nn/ops/entropy.h"

#include "modules/grad/ops/backward.h"
#include "ops/result.h"
#include "parallel/parallel.h"

typedef struct entropy_job {
  syn_entropy entropy;
  syn_tensor gradient, result;
} entropy_job;

static void find_row(const syn_entropy *e, ptrdiff_t row, float scale, float *out) {
  const ptrdiff_t count = e->classes;
  const float *softmax = (const float *)syn_data(&e->scores) + row * count;
  const bool is_spread = syn_has_spread_shares(e);
  const float own = e->probabilities ? 0 : syn_label_share(e, row);
  const float total = (float)(own + (is_spread ? syn_spread_shares(e, row, out) : 0));
  for (ptrdiff_t i = 0; i < count; i += 4) {
    syn_f32 excess = syn_get_padded(softmax + i, count - i) * total;
    if (is_spread) excess -= syn_get_padded(out + i, count - i);
    syn_put(out + i, count - i, excess * scale);
  }
  if (!e->probabilities) out[e->labels[row]] -= own * scale;
}

static void find_rows(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const entropy_job *job = context;
  const syn_entropy *e = &job->entropy;
  const float *gradients = syn_data(&job->gradient);
  (void)worker;
  for (ptrdiff_t row = begin; row < end; row++) {
    float *out = (float *)job->result.base + row * e->classes;
    const float gradient = gradients[job->gradient.rank ? row : 0];
    // A row that is masked after the loss may hold anything, as an ignored one may.
    if (gradient == 0 || syn_is_ignored(e, row))
      memset(out, 0, (size_t)e->classes * sizeof *out);
    else
      find_row(e, row, (float)(gradient / e->divisor), out);
  }
}

static syn_status run_backward(entropy_job *job, const syn_tensor *gradient, syn_tensor *out) {
  const syn_entropy *e = &job->entropy;
  const int32_t rank = e->reduction == SYN_LOSS_REDUCTION_NONE ? e->losses.rank : 0;
  SYN_TRY(syn_check_real(gradient->dtype));
  SYN_TRY(syn_check_gradient(gradient, e->losses.sizes, rank));
  SYN_TRY(syn_dense_as(gradient, SYN_FP32, &job->gradient));
  SYN_TRY(syn_new_tensor(e->scores.shape, e->scores.rank, SYN_FP32, &job->result));
  syn_parallel_for(e->rows, SYN_WORK_OF_BYTES((syn_work)e->rows * e->classes * 8), find_rows, job);
  syn_tensor result = job->result;
  if (result.rank > 2) {
    syn_tensor turned = result;
    for (int32_t axis = turned.rank - 1; axis > 1; axis--) syn_swap_axes(&turned, axis - 1, axis);
    SYN_TRY(syn_copy_as(&turned, SYN_FP32, &result));
  } else {
    job->result = (syn_tensor){0};
  }
  return syn_deliver_built(&result, out);
}

syn_status syn_cross_entropy_backward(const syn_tensor *gradient, const syn_tensor *softmax,
                                      const syn_tensor *targets, const syn_tensor *weight,
                                      int32_t ignore_index, double label_smoothing,
                                      syn_loss_reduction reduction, syn_tensor *out) {
  SYN_BEGIN("cross_entropy_backward", TENSOR(gradient), TENSOR(softmax), TENSOR(targets),
            OPTIONAL_TENSOR(weight), OUT(out));
  entropy_job job = {{ignore_index, label_smoothing, reduction}};
  syn_status status = syn_open_entropy(&job.entropy, softmax, targets, weight);
  if (status == SYN_OK) status = run_backward(&job, gradient, out);
  syn_close_entropy(&job.entropy);
  syn_release(&job.gradient);
  syn_release(&job.result);
  return status;
}
