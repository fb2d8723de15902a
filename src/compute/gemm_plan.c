#include "compute/gemm_plan.h"

#include "base/dtype.h"

enum {
  PACKED_BYTES = 256 * 1024, // of a block of B: half of a small second-level cache
  SMALL_B_BYTES = 24 * 1024, // B stays in the first-level cache as it is
  STREAMED_BYTES = 2 << 20,  // of B in one kernel call
  STREAMED_DEPTH = 8,        // rows of B read side by side, few enough for the prefetcher to follow
  FEW_ROWS_OF_HALVES = 4,    // up to here widening B again for each row beats staging it
  FEW_SHORT_ROWS = 23,       // past these, the operands are paired up for tiles
  TINY_STEPS = 96,
  BUFFERED_COLS = 128,
  BUFFERED_ROWS = 480, // that share one packing of B, when their sums wait for more depth
};

static bool is_plain(const syn_gemm_plan *plan) {
  return !plan->a_converter.hops && !plan->b_converter.hops && !plan->alpha && !plan->accumulates &&
         !plan->has_gaps;
}

static bool is_tiny(const syn_gemm_plan *plan, syn_window b) {
  if (!is_plain(plan)) return false;
  const bool fills_vectors = b.col_step == plan->size && plan->cols * plan->size >= SYN_VECTOR;
  const int64_t steps = TINY_STEPS * (fills_vectors ? SYN_VECTOR / plan->size : 1);
  return (int64_t)plan->depth * plan->cols <= steps / plan->rows;
}

static syn_gemm_path choose_path(const syn_gemm_plan *plan, syn_window b) {
  const ptrdiff_t b_size = plan->b_converter.sizes[0];
  if (plan->b_maker) return SYN_GEMM_PACKED;
  if (is_tiny(plan, b)) return SYN_GEMM_TINY;
  if (plan->rows <= (plan->has_short_operands ? FEW_SHORT_ROWS : SYN_FEW_ROWS) &&
      plan->depth >= SYN_BLOCK && (b.row_step == b_size || plan->cols < SYN_DOT_COLS))
    return SYN_GEMM_DOT;
  if (b.col_step == b_size && plan->rows <= SYN_STREAMED_ROWS) return SYN_GEMM_UNPACKED;
  if (plan->rows == 1 && plan->depth >= 2 && plan->depth <= 4 && plan->kernels->dtype == SYN_FP32 &&
      b.row_step == 4 && b.col_step >= 4 * plan->depth && is_plain(plan))
    return SYN_GEMM_POINTS;
  // Other short columns are better turned a strip at a time than tile by tile.
  if (plan->rows == 1 && plan->depth <= STREAMED_DEPTH && !plan->c_converter)
    return SYN_GEMM_UNPACKED;
  const bool is_small = (int64_t)plan->depth * syn_abs(b.row_step) <= SMALL_B_BYTES;
  return b.col_step == b_size && is_small && !plan->b_converter.hops ? SYN_GEMM_UNPACKED
                                                                     : SYN_GEMM_PACKED;
}

static void prepare_dots(syn_gemm_plan *plan, syn_window b) {
  const ptrdiff_t size = plan->size;
  // With one row and no staging, nothing is read twice, and long runs of B suit the prefetcher.
  const bool streams = plan->rows == 1 && !plan->b_converter.hops && b.row_step == size;
  const ptrdiff_t most =
      streams || (plan->rows == 1 && plan->reads_halves) ? 4 * SYN_STRIP_BYTES : SYN_STRIP_BYTES;
  const ptrdiff_t depth = plan->block_depth = syn_even_blocks(plan->depth, most / size, SYN_BLOCK);
  if (plan->reads_halves) {
    const ptrdiff_t bytes = plan->rows == 1 ? STREAMED_BYTES : PACKED_BYTES;
    plan->block_cols = syn_min(plan->cols, bytes / size / depth & -SYN_DOT_COLS);
    plan->scratch_bytes = ((plan->rows + 1) * depth + plan->block_cols) * size;
    return;
  }
  plan->block_cols = syn_max(SYN_STRIP_BYTES / size / depth & -SYN_DOT_COLS, SYN_DOT_COLS);
  plan->scratch_bytes = (plan->rows + plan->block_cols) * depth * size;
  if (streams) plan->block_cols = syn_min(plan->cols, STREAMED_BYTES / size / depth);
}

static void prepare_tiles(syn_gemm_plan *plan, syn_window b) {
  const ptrdiff_t size = plan->size, tile_cols = plan->kernels->tile_bytes / size;
  plan->block_depth = syn_even_blocks(plan->depth, SYN_PANEL_BYTES / size, 1);
  plan->block_cols = plan->cols;
  plan->stages_b = plan->path == SYN_GEMM_UNPACKED && !plan->reads_halves &&
                   (plan->b_converter.hops || b.col_step != size);
  ptrdiff_t packed_tiles = 1;
  if (plan->path == SYN_GEMM_PACKED) {
    const ptrdiff_t most =
        plan->c_converter ? BUFFERED_COLS
                          : syn_min(PACKED_BYTES / plan->block_depth, SYN_STRIP_BYTES / 4) / size;
    plan->block_cols = syn_even_blocks(plan->cols, most / tile_cols * tile_cols, tile_cols);
    packed_tiles = plan->block_cols / tile_cols;
  } else if (plan->stages_b) {
    plan->block_depth = syn_min(STREAMED_DEPTH, plan->depth);
    plan->block_cols = syn_even_blocks(
        plan->cols, SYN_STRIP_BYTES / plan->block_depth / size / tile_cols * tile_cols, tile_cols);
  } else if (plan->rows > 1 && (int64_t)plan->depth * syn_abs(b.row_step) > SMALL_B_BYTES) {
    plan->block_depth = 3 * STREAMED_DEPTH;
    plan->block_cols = syn_even_blocks(plan->cols, 4096 / size, tile_cols);
  }
  if (plan->c_converter) {
    const ptrdiff_t group = SYN_GROUP_PANELS * plan->kernels->tile_rows;
    const bool is_deep = plan->block_depth < plan->depth;
    if (is_deep) plan->block_rows = syn_even_blocks(plan->rows, BUFFERED_ROWS, group);
    plan->sums_bytes = (is_deep ? plan->block_rows : group) * plan->block_cols * size;
  }
  plan->scratch_bytes = SYN_STAGING_BYTES + syn_strip_bytes(plan) + plan->sums_bytes +
                        packed_tiles * syn_packed_tile_step(plan);
}

void syn_gemm_prepare(syn_gemm_plan *plan, syn_window b) {
  plan->size = syn_width(plan->kernels->dtype);
  plan->path = choose_path(plan, b);
  plan->is_one_row = plan->path == SYN_GEMM_UNPACKED && plan->rows == 1;
  plan->reads_halves =
      syn_is_half(plan->b_converter.from) && plan->size == 4 &&
      ((plan->is_one_row && b.col_step == 2) ||
       (plan->path == SYN_GEMM_DOT && b.row_step == 2 && plan->rows <= FEW_ROWS_OF_HALVES));
  plan->block_rows = plan->rows;
  plan->sums_bytes = plan->scratch_bytes = 0;
  if (plan->path == SYN_GEMM_DOT)
    prepare_dots(plan, b);
  else if (plan->path != SYN_GEMM_TINY && plan->path != SYN_GEMM_POINTS)
    prepare_tiles(plan, b);
  plan->scratch_bytes = syn_round_up(plan->scratch_bytes, SYN_CACHE_LINE);
}

syn_partition syn_gemm_partition(const syn_gemm_plan *plan, ptrdiff_t batches) {
  syn_partition cut = {batches, plan->rows, plan->cols, plan->rows, plan->cols};
  if (plan->path == SYN_GEMM_TINY) return cut;
  // Threads never write to the same cache line, if C's rows start on one.
  cut.col_unit = SYN_CACHE_LINE / plan->size;
  if (plan->path == SYN_GEMM_DOT) {
    cut.extra_cols = 4;
  } else if (plan->rows <= SYN_STREAMED_ROWS) {
    // Short runs of B's rows defeat the prefetcher.
    cut.extra_cols = plan->path == SYN_GEMM_PACKED ? 16 : 256;
  } else {
    // Each part packs its columns of B, and stages its rows of A.
    cut.row_unit = plan->kernels->tile_rows;
    cut.extra_rows = plan->path == SYN_GEMM_PACKED ? 8 : 1;
    cut.extra_cols = 4;
    if (plan->c_converter) {
      // C is likely a transpose, whose cache lines run down its columns.
      cut.row_unit = cut.col_unit;
      cut.col_unit = plan->kernels->tile_bytes / plan->size;
    }
  }
  return cut;
}

// With few rows, the time goes in reading B.
syn_work syn_gemm_work(const syn_gemm_plan *plan, ptrdiff_t batches) {
  const syn_work steps = (syn_work)batches * ((syn_work)plan->rows + 2) * plan->cols * plan->depth;
  return steps * plan->size / 96 + 20 * (syn_work)batches;
}

syn_gemm_plan syn_gemm_part(const syn_gemm_plan *plan, syn_part part) {
  syn_gemm_plan own = *plan;
  own.rows = part.rows;
  own.cols = part.cols;
  if (plan->path == SYN_GEMM_PACKED)
    own.block_cols =
        syn_even_blocks(part.cols, plan->block_cols, plan->kernels->tile_bytes / plan->size);
  return own;
}
