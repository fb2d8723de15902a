#include "modules/grad/compute/attention.h"

#include "modules/grad/ops/backward.h"
#include "modules/nn/ops/attention.h"
#include <synor/layer_gradients.h>

enum { BY_Q, BY_K, BY_V, BY_MASK, TENSORS };

static syn_status attention_backward(syn_attention_pass pass, const double *scale, bool wants_mask,
                                     syn_tensor made[TENSORS]) {
  const syn_tensor *const inputs[] = {pass.q, pass.k, pass.v}, *given = pass.mask;
  const int32_t *sizes = pass.q->shape;
  SYN_TRY(syn_check_heads(pass.q, pass.k, pass.v));
  SYN_TRY(syn_check_gradient(pass.gradient,
                             (const int32_t[]){sizes[0], sizes[1], sizes[2], pass.v->shape[3]}, 4));
  SYN_TRY(syn_check_real(pass.gradient->dtype));
  SYN_TRY(syn_scale_of_scores(scale, sizes[3], &pass.scale));
  const syn_shape scores = {4, {sizes[0], sizes[1], sizes[2], pass.k->shape[2]}};
  syn_tensor mask, by_mask;
  if (given) {
    SYN_TRY(syn_spread_mask(given, &scores, &mask));
    pass.mask = &mask;
  }
  if (wants_mask) {
    if (!given || given->dtype == SYN_BOOL)
      return SYN_FAIL(ARGUMENT, "only a mask of floats has a gradient");
    SYN_TRY(syn_new_zeros(given->shape, given->rank, &made[BY_MASK]));
    by_mask = made[BY_MASK];
    syn_broadcast_view(&by_mask, &scores);
    // What is added to all of a query's scores alike changes nothing.
    if (given->rank && given->shape[given->rank - 1] > 1) pass.by_mask = &by_mask;
  }
  const bool is_empty = !syn_size(pass.gradient) || !scores.sizes[3];
  for (int i = BY_Q; i <= BY_V; i++) {
    SYN_TRY(syn_check_real(inputs[i]->dtype));
    SYN_TRY(is_empty ? syn_new_zeros(inputs[i]->shape, 4, &made[i])
                     : syn_new_tensor(inputs[i]->shape, 4, SYN_FP32, &made[i]));
  }
  pass.by_q = made[BY_Q].base;
  pass.by_k = made[BY_K].base;
  pass.by_v = made[BY_V].base;
  return is_empty ? SYN_OK : syn_attend_backward(&pass);
}

syn_status syn_attention_backward(const syn_tensor *gradient, const syn_tensor *q,
                                  const syn_tensor *k, const syn_tensor *v, const syn_tensor *mask,
                                  bool is_causal, const double *scale, syn_tensor *by_q,
                                  syn_tensor *by_k, syn_tensor *by_v, syn_tensor *by_mask) {
  SYN_BEGIN("attention_backward", TENSOR(gradient), TENSOR(q), TENSOR(k), TENSOR(v),
            OPTIONAL_TENSOR(mask), RESULT(by_q), RESULT(by_k), RESULT(by_v));
  syn_tensor made[TENSORS] = {0}, *const results[TENSORS] = {by_q, by_k, by_v, by_mask};
  const syn_attention_pass pass = {gradient, q, k, v, mask, is_causal};
  return syn_hand_over(attention_backward(pass, scale, by_mask != NULL, made), made, results,
                       TENSORS);
}
