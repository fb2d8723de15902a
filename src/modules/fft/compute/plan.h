// How a length is transformed, and where its tables lie in a plan. All of this follows from the
// length, so a plan's own bytes decide no address but for Rader's powers, which are checked.
#pragma once

#include "modules/fft/kernels/kernels.h"
#include <synor/tensor.h>

// The longest transform that runs whole in each lane.
#define SYN_FFT_MAX_WHOLE 4096

// What a plan was built for. Its tensor starts with this.
typedef struct syn_fft_key {
  int32_t n, is_real, is_double;
} syn_fft_key;

// The passes of one length.
typedef struct syn_fft_stage {
  ptrdiff_t length, twiddles;
} syn_fft_stage;

typedef struct syn_fft_layout {
  syn_fft_key key;
  const syn_fft_kernels *kernels;
  char *tables;
  bool is_folded;   // the real numbers are taken in pairs
  ptrdiff_t length; // of the complex transform
  // Its length is `length` if that has only small factors, and else that of a convolution.
  syn_fft_stage whole;
  // One row is a matrix of first.length by second.length, which is 1 if the row is not split.
  syn_fft_stage first, second;
  bool is_joined;  // the matrix is one pack wide
  ptrdiff_t terms; // of the complex transform that matter: half, for an odd count of real numbers
  // If an odd count of real numbers is a matrix, the terms that each column keeps, in whole packs.
  ptrdiff_t kept;
  // The offsets of the other tables, in bytes.
  ptrdiff_t between, fold, chirp, powers, filter;
  int32_t words; // in the plan
} syn_fft_layout;

// The size of the kept terms of all columns, which fill both parts of whole packs.
static inline int64_t syn_fft_kept_bytes(const syn_fft_layout *plan) {
  return (int64_t)syn_round_up(plan->second.length, 2 * plan->kernels->lanes) * plan->kept *
         plan->kernels->width;
}

// The radix of the next pass, when transforms of `length` remain.
ptrdiff_t syn_fft_radix(ptrdiff_t length);

// Sets all but `tables`.
syn_status syn_fft_lay_out(syn_fft_key key, syn_fft_layout *plan);

// Makes the plan's tensor, and points `tables` at it.
syn_status syn_fft_build(syn_fft_layout *plan, syn_tensor *tensor);
