// Kernels that let a product read fp16 and bf16 where they lie. Steps are in bytes.
#pragma once

#include "base/util.h"
#include "kernels/relaxable.h"

// Writes to `sums` the dot products of `x` with `rows` rows of halves. `depth` is a multiple of 8.
// For fp16, `x` has been through syn_prepare_for_fp16.
typedef struct syn_halves_run {
  ptrdiff_t depth, rows, row_step;
  const float *x;
  const char *halves;
  float *sums;
} syn_halves_run;

// Those with fp16 return false, with wrong results, if they met or made an infinity or a NaN.
typedef struct syn_half_dots {
  bool (*fp16)(const syn_halves_run *run);
  bool (*bf16)(const syn_halves_run *run);
} syn_half_dots;

extern const syn_half_dots syn_dot_halves;

// In both, `count` is a multiple of 8.
void syn_prepare_for_fp16(float *prepared, const float *x, ptrdiff_t count);
bool syn_widen_fp16(float *wide, const char *halves, ptrdiff_t count);

syn_any_kernel *syn_relaxable_half_kernel(int index);
