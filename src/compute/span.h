// Runs an elementwise kernel over any number of adjacent elements.
#pragma once

#include "kernels/map.h"

// The bytes of an element of the kernel's output and of each input; 0 for an input it lacks.
typedef struct syn_span_sizes {
  uint8_t out, in[SYN_MAX_INPUTS];
} syn_span_sizes;

// `run` gives the pointers and steps; its `blocks` is ignored.
void syn_run_span(syn_map_kernel *kernel, syn_span_sizes sizes, const syn_map_run *run,
                  ptrdiff_t count);

// Runs a kernel of one fp32 input in place. `activation` may be NULL.
void syn_activate_span(syn_map_kernel *activation, float *values, ptrdiff_t count);
