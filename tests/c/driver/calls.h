// The public calls, each with its arguments drawn from a scene.
#pragma once

#include "driver/draw.h"

typedef struct call {
  const char *name;
  syn_status (*run)(scene *s);
  bool allocates;
} call;

extern const call calls[];
extern const int call_count;

// In memory_calls.c.
syn_status call_wrap(scene *s), call_from_layout(scene *s), call_from_array(scene *s),
    call_from_bytes(scene *s), call_to_array(scene *s), call_dlpack(scene *s);

// In layer_calls.c.
syn_status call_linear(scene *s), call_attention(scene *s), call_conv2d(scene *s),
    call_pool2d(scene *s), call_interpolate(scene *s), call_quantized(scene *s);
syn_status call_cross_entropy(scene *s), call_recur(scene *s), call_attention_backward(scene *s),
    call_channel_norms(scene *s), call_norm_backward(scene *s), call_conv1d(scene *s),
    call_max_pool2d_gradient(scene *s), call_packed_linear(scene *s);

// In onnx_calls.c.
syn_status call_integer_linear(scene *s), call_integer_conv(scene *s), call_coded_linear(scene *s),
    call_vocoder_conv(scene *s);

// In fft_calls.c.
syn_status call_fft_plan(scene *s), call_fft(scene *s);

// In linalg_calls.c.
syn_status call_solve(scene *s), call_factors(scene *s), call_orthogonal(scene *s),
    call_eigen(scene *s);

// In numpy_calls.c.
syn_status call_evaluate(scene *s), call_searchsorted(scene *s), call_isin(scene *s),
    call_factorize(scene *s), call_index(scene *s), call_interp(scene *s), call_correlate(scene *s),
    call_quantile(scene *s), call_partition(scene *s), call_nan_reduce(scene *s),
    call_histogram_edges(scene *s), call_histogram(scene *s);
