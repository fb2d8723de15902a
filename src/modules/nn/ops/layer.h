// What the layers share: their dtype rules, and temporaries that are released together.
#pragma once

#include "ops/arguments.h"
#include "ops/result.h"
#include <synor/nn.h>

typedef struct syn_layer {
  syn_dtype dtype; // of the result
  syn_tensor result;
  int count;
  syn_tensor kept[8]; // interpolate needs the most, six; UBSan checks the index
} syn_layer;

// Runs `call`, which uses `layer` and sets its fp32 result, and hands that to `out`.
#define SYN_RUN_LAYER(x, call, out)                                                                \
  __extension__({                                                                                  \
    syn_layer layer[1];                                                                            \
    SYN_TRY(syn_open_layer(layer, x));                                                             \
    syn_close_layer(layer, call, out);                                                             \
  })

syn_status syn_open_layer(syn_layer *layer, const syn_tensor *x);
syn_status syn_close_layer(syn_layer *layer, syn_status status, syn_tensor *out);

// A zeroed tensor that is released when the layer closes.
syn_tensor *syn_keep(syn_layer *layer);

syn_status syn_new_result(syn_layer *layer, const int32_t *sizes, int32_t rank);

// Refuses fp64 and complex numbers.
syn_status syn_check_layer_dtype(const char *name, const syn_tensor *tensor);
syn_status syn_check_activation(syn_activation activation);

// The elements as contiguous fp32.
syn_status syn_floats_of(syn_layer *layer, const syn_tensor *tensor, const float **floats);

// The same for a parameter of shape [length], which is all `absent` if it is NULL.
syn_status syn_vector_of(syn_layer *layer, const char *name, const syn_tensor *tensor,
                         int32_t length, float absent, const float **floats);
