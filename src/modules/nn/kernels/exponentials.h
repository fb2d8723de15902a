// The layers' kernels whose time goes in exponentials. Each takes blocks of 16 elements.
#pragma once

#include "kernels/map.h"

// The kernels also run from the relaxed-SIMD module, which has no static data, so they are given
// their constants. Polynomials go from the highest power down.
typedef struct syn_exp_constants {
  float log2_e, minus_log2_e, lowest, shifter, exp2[6];
  float nearest, widest, middle, near_tail[10], far_tail[10];
  float least_gated, cubic, linear;
} syn_exp_constants;

// out = e^(in - tops), with each of the 16 lanes added to its sum.
typedef struct syn_decay_run {
  ptrdiff_t blocks, step; // the second, in floats
  float *out;
  const float *in, *tops;
  float *sums;
} syn_decay_run;

typedef void syn_exp_activation(const syn_map_run *run, const syn_exp_constants *constants);

typedef struct syn_exp_kernel_set {
  void (*decay)(const syn_decay_run *run, const syn_exp_constants *constants);
  syn_exp_activation *sigmoid, *silu, *gelu, *gelu_tanh;
} syn_exp_kernel_set;

extern const syn_exp_kernel_set syn_exponentials;
extern const syn_exp_constants syn_exp_table;

static inline void syn_decay(const syn_decay_run *run) {
  syn_exponentials.decay(run, &syn_exp_table);
}
