// The backward pass of the norms, on contiguous fp32 that is not empty.
#pragma once

#include "modules/nn/kernels/cohorts.h"

typedef struct syn_norm_pass {
  syn_cohorts cohorts;
  bool is_centered;
  double eps;
  const float *gradient, *x, *weights;
  ptrdiff_t width; // of `weights`
  float *by_x;
  // Rows of `width` terms, whose sums are the parameters' gradients.
  float *weight_terms, *bias_terms;
} syn_norm_pass;

// With a weight for each stretch, which also gives one term.
void syn_norm_back_by_stretches(const syn_norm_pass *pass);

#define SYN_SAMPLES_IN_A_TERM 32

// With a weight for each element of a sample, which is one or more cohorts of a single piece.
void syn_norm_back_by_elements(const syn_norm_pass *pass);
