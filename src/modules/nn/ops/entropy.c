#include "modules/nn/ops/entropy.h"

#include "compute/scratch.h"
#include "modules/nn/kernels/rows.h"
#include "modules/nn/ops/layer.h"

typedef struct entropy_job {
  const syn_entropy *entropy;
  float *losses;
} entropy_job;

static double dot(const float *a, const float *b, ptrdiff_t count) {
  syn_f64 sums = {0};
  for (ptrdiff_t i = 0; i < count; i += 4) {
    const v128_t terms =
        (v128_t)(syn_get_padded(a + i, count - i) * syn_get_padded(b + i, count - i));
    sums += syn_low_f64(terms) + syn_high_f64(terms);
  }
  return sums[0] + sums[1];
}

static void find_loss(const void *context, ptrdiff_t row, char *scratch) {
  const entropy_job *job = context;
  const syn_entropy *e = job->entropy;
  double loss = 0;
  if (!syn_is_ignored(e, row)) {
    float *logs = (float *)scratch, *shares = logs + e->classes;
    const float *logits = (const float *)syn_data(&e->scores) + row * e->classes;
    syn_log_softmax_row(&(syn_row_run){.out = logs, .in = logits, .count = e->classes});
    if (!e->probabilities) loss -= syn_label_share(e, row) * logs[e->labels[row]];
    if (syn_has_spread_shares(e)) {
      syn_spread_shares(e, row, shares);
      loss -= dot(shares, logs, e->classes);
    }
  }
  job->losses[row] = (float)loss;
}

static syn_status cross_entropy(syn_layer *layer, syn_entropy *e, const syn_tensor *logits,
                                const syn_tensor *targets, const syn_tensor *weight) {
  SYN_TRY(syn_open_entropy(e, logits, targets, weight));
  SYN_TRY(syn_new_result(layer, e->losses.sizes, e->losses.rank));
  const entropy_job job = {e, layer->result.base};
  if (e->rows)
    SYN_TRY(syn_run_tasks(e->rows, (syn_work)e->rows * ((syn_work)e->classes + 64) / 2,
                          8 * (int64_t)e->classes, find_loss, &job));
  if (e->reduction == SYN_LOSS_REDUCTION_NONE) return SYN_OK;
  double total = 0;
  for (ptrdiff_t row = 0; row < e->rows; row++) total += job.losses[row];
  syn_release(&layer->result);
  SYN_TRY(syn_new_result(layer, e->losses.sizes, 0));
  *(float *)layer->result.base = (float)(total / e->divisor);
  return SYN_OK;
}

syn_status syn_cross_entropy(const syn_tensor *logits, const syn_tensor *targets,
                             const syn_tensor *weight, int32_t ignore_index, double label_smoothing,
                             syn_loss_reduction reduction, syn_tensor *out) {
  SYN_BEGIN("cross_entropy", TENSOR(logits), TENSOR(targets), OPTIONAL_TENSOR(weight), OUT(out));
  syn_entropy e = {ignore_index, label_smoothing, reduction};
  const syn_status status =
      SYN_RUN_LAYER(logits, cross_entropy(layer, &e, logits, targets, weight), out);
  syn_close_entropy(&e);
  return status;
}
