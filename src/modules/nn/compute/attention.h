// Attention, on arguments that have been checked.
#pragma once

#include <synor/tensor.h>

// All have four axes, of which none is empty. `k` and `v` have the batches of `q`, or one of stride
// 0.
typedef struct syn_attention_call {
  const syn_tensor *q, *k, *v;
  const syn_tensor *mask; // NULL, or of [batch, heads, queries, keys]
  bool is_causal;
  float scale;
  float *out;
  float *weights; // NULL, or [batch, heads, queries, keys] to fill, if it is not causal
} syn_attention_call;

// The fast way alone. A row is not finite where it overflowed, attends to nothing, or multiplied a
// hidden value that is not finite by zero.
syn_status syn_attend_quickly(const syn_attention_call *call);

// That, and then such rows again with care.
syn_status syn_run_attention(const syn_attention_call *call);
