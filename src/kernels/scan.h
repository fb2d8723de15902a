// Running totals and extremes. Input and output do not overlap.
#pragma once

#include "base/dtype.h"

typedef enum syn_scan_op { SYN_CUMSUM, SYN_CUMPROD, SYN_CUMMIN, SYN_CUMMAX } syn_scan_op;

typedef struct syn_scan_tile {
  char *out;
  const char *in;
  char *carry;    // the running values, which one call leaves for the next: up to 16 bytes each
  bool is_first;  // there are none yet
  ptrdiff_t rows; // along the scanned axis
  ptrdiff_t cols; // 1 for a line, whose elements are contiguous
  ptrdiff_t step; // bytes from row to row
} syn_scan_tile;

// Rows of several columns are read and written in whole vectors, so a ragged tile must have no
// gaps between its rows, and a vector of room after the last.
typedef void syn_scan_kernel(const syn_scan_tile *tile);

// By op and by the dtype that it computes in, which has 32 or 64 bits.
extern syn_scan_kernel *const syn_scan_kernels[4][SYN_DTYPE_COUNT];
