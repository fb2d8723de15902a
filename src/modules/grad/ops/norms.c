#include "modules/grad/compute/norms.h"

#include "base/dtype.h"
#include "modules/grad/ops/backward.h"
#include "modules/nn/ops/norms.h"
#include <synor/layer_gradients.h>
#include <synor/reduce.h>

enum { BY_X, BY_WEIGHT, BY_BIAS, X, GRADIENT, WEIGHTS, WEIGHT_TERMS, BIAS_TERMS, TENSORS };

typedef struct norm_call {
  syn_norm norm;
  const syn_tensor *gradient, *x, *weight;
  int32_t groups;
  double eps;
} norm_call;

static bool is_along_rows(syn_norm norm) { return norm == SYN_NORM_LAYER || norm == SYN_NORM_RMS; }

static syn_status check(const norm_call *call, int32_t *channels) {
  const syn_tensor *x = call->x, *weight = call->weight;
  if ((unsigned)call->norm > SYN_NORM_BATCH)
    return SYN_FAIL(ARGUMENT, "%d is not a norm", (int)call->norm);
  SYN_TRY(syn_check_eps(call->eps));
  SYN_TRY(is_along_rows(call->norm)
              ? syn_check_rows(x)
              : syn_check_channels(x, call->norm == SYN_NORM_GROUP ? call->groups : 1));
  SYN_TRY(syn_check_gradient(call->gradient, x->shape, x->rank));
  SYN_TRY(syn_check_real(call->gradient->dtype));
  SYN_TRY(syn_check_real(x->dtype));
  *channels = x->shape[is_along_rows(call->norm) ? x->rank - 1 : 1];
  if (!weight) return SYN_OK;
  if (syn_has_shape(weight, channels, 1)) return syn_check_real(weight->dtype);
  return SYN_FAIL(SHAPE, "weight must have shape [%d], not %T", *channels, weight);
}

typedef struct norm_plan {
  syn_cohorts cohorts;
  bool is_by_elements, is_turned;
  int32_t terms[3]; // their shape: the parameters' gradients are the sums for each of axis 1
} norm_plan;

static norm_plan plan_of(const norm_call *call, int32_t channels) {
  const syn_tensor *x = call->x;
  const int32_t length = is_along_rows(call->norm) ? 1 : syn_stretch_length(x);
  const int32_t samples = syn_size(x) / channels / length;
  const bool is_short = length < SYN_SHORT_STRETCH;
  if (call->norm == SYN_NORM_BATCH)
    return (norm_plan){syn_cohorts_of_channels(x, is_short),
                       false,
                       is_short,
                       {is_short ? 1 : samples, channels, 1}};
  if (!is_short)
    return (norm_plan){
        syn_cohorts_of_groups(x, call->groups), false, false, {samples, channels, 1}};
  const ptrdiff_t groups = call->norm == SYN_NORM_GROUP ? call->groups : 1;
  return (norm_plan){{samples * groups, 1, channels / groups * length, 1, 0},
                     true,
                     false,
                     {(int32_t)syn_ceil_div(samples, SYN_SAMPLES_IN_A_TERM), channels, length}};
}

static syn_status norm_backward(const norm_call *call, syn_tensor made[TENSORS]) {
  int32_t channels;
  SYN_TRY(check(call, &channels));
  if (!syn_size(call->x)) {
    SYN_TRY(syn_new_zeros(&channels, 1, &made[BY_WEIGHT]));
    SYN_TRY(syn_new_zeros(&channels, 1, &made[BY_BIAS]));
    return syn_new_zeros(call->x->shape, call->x->rank, &made[BY_X]);
  }
  const norm_plan plan = plan_of(call, channels);
  float one = 1;
  const syn_tensor ones = {.base = &one, .dtype = SYN_FP32, .rank = 1, .shape = {channels}};
  SYN_TRY(syn_repeat_each(call->weight ? call->weight : &ones, plan.terms[2], &made[WEIGHTS]));
  SYN_TRY(syn_dense_turned(call->x, plan.is_turned, &made[X]));
  SYN_TRY(syn_dense_turned(call->gradient, plan.is_turned, &made[GRADIENT]));
  SYN_TRY(syn_new_tensor(made[X].shape, made[X].rank, SYN_FP32, &made[BY_X]));
  SYN_TRY(syn_new_tensor(plan.terms, 3, SYN_FP32, &made[WEIGHT_TERMS]));
  SYN_TRY(syn_new_tensor(plan.terms, 3, SYN_FP32, &made[BIAS_TERMS]));
  (plan.is_by_elements ? syn_norm_back_by_elements : syn_norm_back_by_stretches)(&(syn_norm_pass){
      plan.cohorts, call->norm != SYN_NORM_RMS, call->eps, syn_data(&made[GRADIENT]),
      syn_data(&made[X]), syn_data(&made[WEIGHTS]), syn_size(&made[WEIGHTS]), made[BY_X].base,
      made[WEIGHT_TERMS].base, made[BIAS_TERMS].base});
  if (plan.is_turned) SYN_TRY(syn_turn_back(&made[BY_X]));
  const syn_reduce_options by_channel = {(const int32_t[]){0, 2}, 2};
  SYN_TRY(syn_reduce(SYN_SUM, &made[WEIGHT_TERMS], &by_channel, &made[BY_WEIGHT]));
  return syn_reduce(SYN_SUM, &made[BIAS_TERMS], &by_channel, &made[BY_BIAS]);
}

syn_status syn_norm_backward(syn_norm norm, const syn_tensor *gradient, const syn_tensor *x,
                             const syn_tensor *weight, int32_t groups, double eps, syn_tensor *by_x,
                             syn_tensor *by_weight, syn_tensor *by_bias) {
  SYN_BEGIN("norm_backward", TENSOR(gradient), TENSOR(x), OPTIONAL_TENSOR(weight), RESULT(by_x),
            RESULT(by_weight), RESULT(by_bias));
  syn_tensor made[TENSORS] = {0}, *const results[TENSORS] = {by_x, by_weight, by_bias};
  const norm_call call = {norm, gradient, x, weight, groups, eps};
  return syn_hand_over(norm_backward(&call, made), made, results, TENSORS);
}
