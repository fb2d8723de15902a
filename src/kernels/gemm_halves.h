// Kernels that let a product read fp16 and bf16 where they lie. Steps are in bytes.
#pragma once

#include "kernels/gemm.h"
#include "kernels/relaxable.h"

// Writes to `sums` the dot products of `x` with `rows` rows of halves. `depth` is 8 or more.
// The last eight halves may overlap those before them, and `x` has zeros there to make it a
// multiple of 8. For fp16, it has been through syn_prepare_for_fp16.
typedef struct syn_halves_run {
  ptrdiff_t depth, rows, row_step;
  const float *x;
  const char *halves;
  float *sums;
} syn_halves_run;

// They return false, with wrong results, if they met or made an infinity or a NaN.
typedef struct syn_half_dots {
  bool (*fp16)(const syn_halves_run *run);
  bool (*bf16)(const syn_halves_run *run);
} syn_half_dots;

extern const syn_half_dots syn_dot_halves;

// One sweep of a `row` kernel over halves, never fused: adds rows `k`, `k + apart` and so on to C.
// Returns how many columns it did, as it stops at values that need more care.
ptrdiff_t syn_sweep_halves(const syn_tile_run *run, bool is_fp16, ptrdiff_t k, ptrdiff_t apart);

// `count` is a multiple of 8.
void syn_prepare_for_fp16(float *x, ptrdiff_t count);

// `count` is 8 or more.
bool syn_widen_fp16(float *wide, const char *halves, ptrdiff_t count);

syn_any_kernel *syn_relaxable_half_kernel(int index);
