// Attention's backward pass, on arguments that have been checked.
#pragma once

#include <synor/tensor.h>

// All have four axes, of which none is empty. `k` and `v` have the batches of `q`, or just one.
typedef struct syn_attention_pass {
  const syn_tensor *gradient, *q, *k, *v;
  const syn_tensor *mask; // NULL, or of [batch, heads, queries, keys]
  bool is_causal;
  float scale;
  float *by_q, *by_k, *by_v;
  // NULL, or zeros that are broadcast as the mask is, but with adjacent keys.
  const syn_tensor *by_mask;
} syn_attention_pass;

syn_status syn_attend_backward(const syn_attention_pass *pass);
