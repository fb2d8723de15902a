// One matrix product: the choice of its path and block sizes.
#pragma once

#include "compute/gemm.h"
#include "compute/panels.h"
#include "compute/partition.h"
#include "parallel/parallel.h"

#define SYN_CACHE_LINE ((ptrdiff_t)64)
// Of B, converted on its way to the kernel or the packer.
#define SYN_STRIP_BYTES ((ptrdiff_t)16384)
// Panels that are multiplied, and then finished together from the first-level cache.
#define SYN_GROUP_PANELS 8

typedef enum syn_gemm_path {
  SYN_GEMM_TINY,     // no staging at all
  SYN_GEMM_POINTS,   // one row, and B's columns are 2 to 4 adjacent fp32
  SYN_GEMM_DOT,      // few rows, and B's columns are contiguous
  SYN_GEMM_UNPACKED, // B's rows are contiguous, and B is small or is used by few rows
  SYN_GEMM_PACKED,
} syn_gemm_path;

typedef struct syn_gemm_plan {
  const syn_gemm_kernels *kernels;
  ptrdiff_t rows, cols, depth;
  syn_converter a_converter, b_converter;

  // All zero for C = A B on a contiguous C.
  const double *alpha;        // NULL for 1
  bool accumulates, has_gaps; // the second, between C's rows
  // Set where the kernels cannot write C, so that the packed path keeps the sums in scratch space.
  const syn_converter *c_converter;
  syn_map_kernel *activation;
  const syn_b_maker *b_maker;
  bool has_short_operands; // integers that fit in 16 bits

  // Set by syn_gemm_prepare.
  syn_gemm_path path;
  bool is_one_row; // of the whole product; a part that is left with one row keeps the tiles' order
  bool reads_halves; // of B, where they lie
  ptrdiff_t size;    // of an element of the kernels' dtype
  bool stages_b;     // on the unpacked path
  ptrdiff_t block_rows, block_cols, block_depth;
  ptrdiff_t sums_bytes, scratch_bytes;
} syn_gemm_plan;

// Only the steps of `b` matter here.
void syn_gemm_prepare(syn_gemm_plan *plan, syn_window b);

// How `batches` such products may be cut up, and how long they take.
syn_partition syn_gemm_partition(const syn_gemm_plan *plan, ptrdiff_t batches);
syn_work syn_gemm_work(const syn_gemm_plan *plan, ptrdiff_t batches);

// The plan for one part of C, which gives it the same bits as the whole plan would.
syn_gemm_plan syn_gemm_part(const syn_gemm_plan *plan, syn_part part);

// The odd cache line keeps tiles from sharing cache sets while they are written.
static inline ptrdiff_t syn_packed_tile_step(const syn_gemm_plan *plan) {
  return plan->block_depth * plan->kernels->tile_bytes + SYN_CACHE_LINE;
}

static inline ptrdiff_t syn_strip_bytes(const syn_gemm_plan *plan) {
  return plan->b_converter.hops || plan->stages_b ? 2 * SYN_STRIP_BYTES : 0;
}
