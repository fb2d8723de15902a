// Kernels that reduce a window of elements along its rows or its columns.
#pragma once

#include "kernels/map.h"

// At most this many rows in one fold.
#define SYN_MAX_FOLD_ROWS 64
// At most this many elements in one line.
#define SYN_MAX_LINE 65536

typedef struct syn_reduce_run {
  char *out;
  const char *in; // rows of `cols` adjacent elements
  ptrdiff_t row_step, rows;
  ptrdiff_t cols;     // at least SYN_BLOCK
  const char *center; // one input element per output, for the reducers that compare against one
  int32_t first;      // the index of the window's first element along the reduced axis
} syn_reduce_run;

typedef void syn_reduce_kernel(const syn_reduce_run *run);

typedef struct syn_reducer {
  syn_dtype input, total;
  syn_reduce_kernel *line; // one total per row
  syn_reduce_kernel *fold; // one total per column
  // Reduces this reducer's totals further.
  const struct syn_reducer *merge;
  // Rounding makes the order matter: runs stay short, and their totals are merged pairwise.
  bool is_pairwise;
  // As `line`, for 2 to 4 columns, such as points or pixels. It reads a vector from each row, and
  // takes a multiple of 4 rows. Most reducers lack it.
  syn_reduce_kernel *short_line;
  // NULL in the tables. In a copy of a float's reducer, what to multiply each element by first.
  const double *scale;
} syn_reducer;

// Reducers by the dtype of the tensor, after syn_lane_dtype. A reducer's `input` may be wider.
typedef const syn_reducer *const syn_reducer_table[SYN_DTYPE_COUNT];

extern syn_reducer_table syn_sum_reducers, syn_prod_reducers, syn_min_reducers, syn_max_reducers;

// The sum of squared distances from the center, for fp32 and fp64.
extern syn_reducer_table syn_spread_reducers;

// The sum of the signed distances, in fp64.
extern const syn_reducer syn_offset_reducer;

// On bools.
extern const syn_reducer syn_any_reducer, syn_all_reducer;

// The first index at which an element equals the center or is NaN, or else INT32_MAX.
extern syn_reducer_table syn_locate_reducers;
