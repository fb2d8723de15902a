// The norms that measure whole channels.
#include "compute/temporary.h"
#include "kernels/copy.h"
#include "modules/nn/compute/rows.h"
#include "modules/nn/ops/layer.h"
#include "modules/nn/ops/norms.h"
#include "parallel/parallel.h"

typedef struct norm_job {
  syn_cohorts cohorts;
  int32_t channels;
  double eps;
  const float *in, *scales, *shifts;
  float *out;
  float *means, *variances; // of each cohort, or NULL; the second is unbiased
} norm_job;

__attribute__((noinline)) static void normalise_cohort(const norm_job *job, ptrdiff_t cohort) {
  const ptrdiff_t length = job->cohorts.length, size = job->cohorts.pieces * length;
  const syn_spread spread = syn_measure_cohort(&job->cohorts, cohort, job->in, true, job->eps);
  if (job->means) {
    job->means[cohort] = spread.mean;
    job->variances[cohort] = (float)(spread.variance * (double)size / (double)(size - 1));
  }
  for (ptrdiff_t piece = 0; piece < job->cohorts.pieces; piece++) {
    const ptrdiff_t stretch = syn_stretch_of(&job->cohorts, cohort, piece);
    const float *in = job->in + stretch * length, shift = job->shifts[stretch % job->channels];
    float *out = job->out + stretch * length;
    syn_spread scaled = spread;
    scaled.scale *= job->scales[stretch % job->channels];
    SYN_EACH_VECTOR(
        length,
        syn_put(out + i, n, syn_standardised(syn_get(in + i, n, SYN_F32(0)), scaled) + shift));
  }
}

static void normalise_cohorts(const void *job, ptrdiff_t begin, ptrdiff_t end, int worker) {
  (void)worker;
  for (; begin < end; begin++) normalise_cohort(job, begin);
}

// Checks the arguments, and fills in the job's parameters.
static syn_status open_norm(syn_layer *layer, norm_job *job, const syn_tensor *x, int32_t groups,
                            const syn_tensor *weight, const syn_tensor *bias) {
  SYN_TRY(syn_check_eps(job->eps));
  SYN_TRY(syn_check_channels(x, groups));
  job->channels = x->shape[1];
  SYN_TRY(syn_vector_of(layer, "weight", weight, job->channels, 1, &job->scales));
  return syn_vector_of(layer, "bias", bias, job->channels, 0, &job->shifts);
}

static syn_status run_norm(syn_layer *layer, norm_job *job, const syn_tensor *x, bool is_turned) {
  syn_tensor *dense = syn_keep(layer);
  SYN_TRY(syn_dense_turned(x, is_turned, dense));
  SYN_TRY(syn_new_result(layer, dense->shape, dense->rank));
  job->in = syn_data(dense);
  job->out = layer->result.base;
  syn_parallel_for(job->cohorts.count, syn_size(x) / 2, normalise_cohorts, job);
  return is_turned ? syn_turn_back(&layer->result) : SYN_OK;
}

static syn_status table_of(syn_layer *layer, const norm_job *job, const float *values,
                           const float **floats) {
  const syn_tensor vector = {.base = (void *)values,
                             .dtype = SYN_FP32,
                             .rank = 1,
                             .shape = {job->channels},
                             .strides = {1}};
  syn_tensor *table = syn_keep(layer);
  SYN_TRY(syn_repeat_each(&vector, (int32_t)job->cohorts.length, table));
  *floats = table->base;
  return SYN_OK;
}

static syn_status group_norm(syn_layer *layer, const syn_tensor *x, int32_t groups,
                             const syn_tensor *weight, const syn_tensor *bias, double eps) {
  norm_job job = {.eps = eps};
  SYN_TRY(open_norm(layer, &job, x, groups, weight, bias));
  if (!syn_size(x)) return syn_new_result(layer, x->shape, x->rank);
  job.cohorts = syn_cohorts_of_groups(x, groups);
  if (job.cohorts.length >= SYN_SHORT_STRETCH) return run_norm(layer, &job, x, false);
  // Each group is a row of a layer norm, with its own parameters.
  SYN_TRY(syn_new_result(layer, x->shape, x->rank));
  syn_row_run run = {.out = layer->result.base,
                     .count = job.cohorts.pieces * job.cohorts.length,
                     .eps = (float)eps};
  SYN_TRY(syn_floats_of(layer, x, &run.in));
  SYN_TRY(table_of(layer, &job, job.scales, &run.scales));
  SYN_TRY(table_of(layer, &job, job.shifts, &run.shifts));
  syn_for_rows(syn_layer_norm_row, run, job.cohorts.count, run.count, groups);
  return SYN_OK;
}

syn_status syn_group_norm(const syn_tensor *x, int32_t groups, const syn_tensor *weight,
                          const syn_tensor *bias, double eps, syn_tensor *out) {
  SYN_BEGIN("group_norm", TENSOR(x), OPTIONAL_TENSOR(weight), OPTIONAL_TENSOR(bias), OUT(out));
  return SYN_RUN_LAYER(x, group_norm(layer, x, groups, weight, bias, eps), out);
}

static void move_towards(float *batch, const float *running, ptrdiff_t count, float momentum) {
  for (ptrdiff_t i = 0; i < count; i += 4)
    syn_put(batch + i, count - i,
            syn_get(running + i, count - i, SYN_F32(0)) * (1 - momentum) +
                syn_get(batch + i, count - i, SYN_F32(0)) * momentum);
}

enum { MEAN, VARIANCE, STATISTICS };

static syn_status batch_norm(syn_layer *layer, const syn_tensor *x,
                             const syn_tensor *const running[STATISTICS], const syn_tensor *weight,
                             const syn_tensor *bias, double momentum, double eps,
                             syn_tensor updated[STATISTICS]) {
  norm_job job = {.eps = eps};
  SYN_TRY(open_norm(layer, &job, x, 1, weight, bias));
  if (!(momentum >= 0 && momentum <= 1)) return SYN_FAIL(ARGUMENT, "momentum must be from 0 to 1");
  if (job.channels && syn_size(x) == job.channels)
    return SYN_FAIL(SHAPE,
                    "%T has one value in each channel, and so no variance; use a larger batch", x);
  const float *before[STATISTICS];
  for (int i = 0; i < STATISTICS; i++) {
    SYN_TRY(syn_vector_of(layer, i == MEAN ? "mean" : "variance", running[i], job.channels,
                          __builtin_nanf(""), &before[i]));
    SYN_TRY(syn_new_tensor(&job.channels, 1, SYN_FP32, &updated[i]));
    // An empty batch leaves them so.
    syn_copy_bytes(updated[i].base, before[i], (ptrdiff_t)job.channels * 4);
  }
  if (!syn_size(x)) return syn_new_result(layer, x->shape, x->rank);
  const bool is_turned = syn_stretch_length(x) < SYN_SHORT_STRETCH;
  job.cohorts = syn_cohorts_of_channels(x, is_turned);
  job.means = updated[MEAN].base;
  job.variances = updated[VARIANCE].base;
  SYN_TRY(run_norm(layer, &job, x, is_turned));
  for (int i = 0; i < STATISTICS; i++)
    if (running[i]) move_towards(updated[i].base, before[i], job.channels, (float)momentum);
  return SYN_OK;
}

syn_status syn_batch_norm_training(const syn_tensor *x, const syn_tensor *mean,
                                   const syn_tensor *variance, const syn_tensor *weight,
                                   const syn_tensor *bias, double momentum, double eps,
                                   syn_tensor *out, syn_tensor *new_mean,
                                   syn_tensor *new_variance) {
  SYN_BEGIN("batch_norm_training", TENSOR(x), OPTIONAL_TENSOR(mean), OPTIONAL_TENSOR(variance),
            OPTIONAL_TENSOR(weight), OPTIONAL_TENSOR(bias), OUT(out), RESULT(new_mean),
            RESULT(new_variance));
  const syn_tensor *const running[] = {mean, variance};
  syn_tensor updated[STATISTICS] = {0};
  const syn_status status =
      SYN_RUN_LAYER(x, batch_norm(layer, x, running, weight, bias, momentum, eps, updated), out);
  if (status == SYN_OK) {
    *new_mean = updated[MEAN];
    *new_variance = updated[VARIANCE];
  } else {
    syn_release(&updated[MEAN]);
    syn_release(&updated[VARIANCE]);
  }
  return status;
}
