// Attention, on arguments that have been checked.
#pragma once

#include <synor/tensor.h>

// All have four axes, of which none is empty. `k` and `v` have the batches of `q`.
typedef struct syn_attention_call {
  const syn_tensor *q, *k, *v;
  const syn_tensor *mask; // NULL, or of [batch, heads, queries, keys]
  bool is_causal;
  float scale;
  float *out;
} syn_attention_call;

syn_status syn_run_attention(const syn_attention_call *call);
