// The micro-kernels of the product of bytes. A panel of weights has 8 columns, and a step of it
// holds 4 bytes of each: four codes that follow each other along the depth, or two widened ones.
#pragma once

#include "base/simd.h"

#define SYN_BYTE_COLS ((ptrdiff_t)8)
#define SYN_BYTE_ROWS ((ptrdiff_t)4)
#define SYN_BYTE_STEP (2 * SYN_VECTOR)
// Four steps of codes. Depths are padded to a multiple of this.
#define SYN_BYTE_CHUNK ((ptrdiff_t)16)

// What the host's relaxed dot product makes of a second operand from 128 up.
typedef enum syn_byte_dot {
  SYN_BYTE_DOT_NONE,       // it has none, or one that is none of these
  SYN_BYTE_DOT_SATURATING, // unsigned, and each pair of products saturates at 16 bits: most x86
  SYN_BYTE_DOT_UNSIGNED,   // and exact: x86 with VNNI
  SYN_BYTE_DOT_SIGNED,     // and exact: ARM
} syn_byte_dot;

// Adds the products of rows of A with a panel to `sums`, which is [rows][SYN_BYTE_COLS].
typedef struct syn_byte_run {
  ptrdiff_t rows, row_step;
  ptrdiff_t bytes; // of a row of A, in whole chunks
  const char *a, *panel;
  int32_t *sums;
  // Only for `spans`:
  ptrdiff_t span; // the depth over which 16 bits hold a lane's sum
  char *starts;   // room for a step for each span
} syn_byte_run;

typedef void syn_byte_kernel(const syn_byte_run *run);

typedef struct syn_byte_kernel_set {
  syn_byte_dot (*probe)(void);
  syn_byte_kernel *words; // for int16 on both sides
  syn_byte_kernel *bytes; // for pairs of products that the host does not saturate
  syn_byte_kernel *spans; // the same with A less 128, and half the multiplications on x86
} syn_byte_kernel_set;

extern const syn_byte_kernel_set syn_byte_kernels;
