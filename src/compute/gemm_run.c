#include "compute/gemm_run.h"

#include "compute/span.h"

// Up to this many columns in a block, reading A in place beats copying it for the faster tiles.
enum { IN_PLACE_COLS = 128 };

// V8 optimises a kernel only between calls.
enum { POINTS_AT_ONCE = 16384 };

typedef struct workspace {
  char *staging, *strip, *sums, *packed;
} workspace;

typedef struct block {
  ptrdiff_t rows, cols, k, depth;
} block;

// Packs one tile of B from any strides, with zeros for the columns that it lacks.
static void pack_tile(const syn_gemm_plan *plan, char *packed, syn_window b, ptrdiff_t depth,
                      ptrdiff_t cols, char *strip) {
  const ptrdiff_t size = plan->size, tile_bytes = plan->kernels->tile_bytes;
  const syn_window tile = {packed, tile_bytes, size};
  if (cols * size < tile_bytes) memset(packed, 0, (size_t)(depth * tile_bytes));
  if (plan->b_converter.hops && b.row_step == plan->b_converter.sizes[0]) {
    const syn_window columns = {strip, depth * size, size};
    syn_stage_rows(&plan->b_converter, NULL, columns, syn_window_transposed(b), cols, depth);
    syn_copy_2d(tile, syn_window_transposed(columns), depth, cols, size);
  } else {
    syn_convert_2d(&plan->b_converter, tile, b, depth, cols);
  }
}

static void pack_block(const syn_gemm_plan *plan, const workspace *space, syn_window b,
                       ptrdiff_t depth, ptrdiff_t cols) {
  const ptrdiff_t size = plan->size, tile_bytes = plan->kernels->tile_bytes;
  const ptrdiff_t tile_cols = tile_bytes / size, tile_step = syn_packed_tile_step(plan);
  const ptrdiff_t by_rows = b.col_step == plan->b_converter.sizes[0] ? cols / tile_cols : 0;
  if (by_rows && !plan->b_converter.hops) {
    syn_pack_rows(space->packed, tile_step, b.data, b.row_step, depth, by_rows, tile_bytes);
  } else if (by_rows) {
    const syn_window strip = {space->strip, by_rows * tile_bytes, size};
    const ptrdiff_t strip_rows = SYN_STRIP_BYTES / strip.row_step;
    for (ptrdiff_t row = 0; row < depth; row += strip_rows) {
      const ptrdiff_t rows = syn_min(strip_rows, depth - row);
      syn_stage_rows(&plan->b_converter, NULL, strip, syn_window_at(b, row, 0), rows,
                     by_rows * tile_cols);
      syn_pack_rows(space->packed + row * tile_bytes, tile_step, strip.data, strip.row_step, rows,
                    by_rows, tile_bytes);
    }
  }
  for (ptrdiff_t tile = by_rows; tile * tile_cols < cols; tile++)
    pack_tile(plan, space->packed + tile * tile_step, syn_window_at(b, 0, tile * tile_cols), depth,
              syn_min(tile_cols, cols - tile * tile_cols), space->strip);
}

// Readies B for the kernels: sets its fields of `run`, and returns its last, padded tile.
static const char *place_b(const syn_gemm_plan *plan, const workspace *space,
                           const syn_gemm_operands *operands, block at, syn_tile_run *run) {
  const ptrdiff_t size = plan->size, tile_bytes = plan->kernels->tile_bytes;
  const ptrdiff_t whole_cols = run->tiles * tile_bytes / size;
  syn_window b = syn_window_at(operands->b, at.k, 0);
  if (plan->path == SYN_GEMM_PACKED) {
    run->b = space->packed;
    run->b_row_step = tile_bytes;
    run->b_tile_step = syn_packed_tile_step(plan);
    if (plan->b_maker)
      plan->b_maker->make(plan->b_maker,
                          &(syn_b_block){b.data, at.k, at.depth, operands->first_col, at.cols,
                                         space->packed, tile_bytes, run->b_tile_step});
    else
      pack_block(plan, space, b, at.depth, at.cols);
    return space->packed + run->tiles * run->b_tile_step;
  }
  if (whole_cols < at.cols)
    pack_tile(plan, space->packed, syn_window_at(b, 0, whole_cols), at.depth, at.cols - whole_cols,
              space->strip);
  if (plan->stages_b && run->tiles) {
    const syn_window strip = {space->strip, run->tiles * tile_bytes, size};
    syn_stage_rows(&plan->b_converter, NULL, strip, b, at.depth, whole_cols);
    b = strip;
  }
  run->b = b.data;
  run->b_row_step = b.row_step;
  run->b_tile_step = tile_bytes;
  return space->packed;
}

// Adds the bias and activates. `sums` is C itself, or scratch space that then goes to C.
static void finish(const syn_gemm_plan *plan, const syn_gemm_operands *operands, ptrdiff_t row,
                   syn_window sums, ptrdiff_t rows, ptrdiff_t cols) {
  if (operands->bias.data) syn_add_bias(sums, syn_window_at(operands->bias, row, 0), rows, cols);
  if (plan->activation) {
    const bool is_one_span = plan->c_converter || sums.row_step == cols * 4;
    for (ptrdiff_t i = 0; i < (is_one_span ? 1 : rows); i++)
      syn_activate_span(plan->activation, (float *)syn_window_at(sums, i, 0).data,
                        is_one_span ? rows * sums.row_step / 4 : cols);
  }
  if (plan->c_converter)
    syn_convert_2d(plan->c_converter, syn_window_at(operands->c, row, 0), sums, rows, cols);
}

// Multiplies rows of A by one block of B. A panel of A stays in the first-level cache while the
// block streams past it from the second.
static void run_block(const syn_gemm_plan *plan, const workspace *space,
                      const syn_gemm_operands *operands, block at) {
  const syn_gemm_kernels *kernels = plan->kernels;
  const ptrdiff_t tile_cols = kernels->tile_bytes / plan->size;
  syn_tile_run run = {at.depth, at.cols / tile_cols, .accumulates = at.k || plan->accumulates};
  syn_panels panels = {kernels,        &plan->a_converter,
                       space->staging, .is_one_row = plan->is_one_row,
                       plan->alpha,    at.cols - run.tiles * tile_cols};
  panels.b_edge = place_b(plan, space, operands, at, &run);
  if (plan->reads_halves) panels.b_halves = &plan->b_converter;
  panels.is_in_place = kernels->in_place[0] && !plan->a_converter.hops && !plan->alpha &&
                       operands->a.col_step == plan->size && at.cols <= IN_PLACE_COLS;
  syn_window sums = operands->c;
  if (plan->c_converter) {
    // Scratch space has room for the last tile's padding.
    run.tiles += panels.edge_cols > 0;
    panels.edge_cols = 0;
    sums = (syn_window){space->sums, run.tiles * kernels->tile_bytes, plan->size};
  }
  run.c_row_step = sums.row_step;
  const bool reuses_sums = plan->c_converter && plan->block_depth >= plan->depth;
  const ptrdiff_t group =
      syn_even_blocks(at.rows, SYN_GROUP_PANELS * kernels->tile_rows, kernels->tile_rows);
  for (ptrdiff_t row = 0; row < at.rows; row += group) {
    const ptrdiff_t rows = syn_min(group, at.rows - row);
    const syn_window own = syn_window_at(sums, reuses_sums ? 0 : row, 0);
    run.c = own.data;
    syn_multiply_panels(&panels, syn_window_at(operands->a, row, at.k), rows, run);
    if (at.k + at.depth == plan->depth) finish(plan, operands, row, own, rows, at.cols);
  }
}

static void run_tiled(const syn_gemm_plan *plan, const syn_gemm_operands *operands, char *scratch) {
  workspace space = {scratch, scratch + SYN_STAGING_BYTES};
  space.sums = space.strip + syn_strip_bytes(plan);
  space.packed = space.sums + plan->sums_bytes;
  for (ptrdiff_t row = 0; row < plan->rows; row += plan->block_rows) {
    for (ptrdiff_t col = 0; col < plan->cols; col += plan->block_cols) {
      const syn_gemm_operands own = syn_operands_at(operands, row, col);
      block at = {syn_min(plan->block_rows, plan->rows - row),
                  syn_min(plan->block_cols, plan->cols - col)};
      for (; at.k < plan->depth; at.k += at.depth) {
        at.depth = syn_min(plan->block_depth, plan->depth - at.k);
        run_block(plan, &space, &own, at);
      }
    }
  }
}

void syn_gemm_run(const syn_gemm_plan *plan, const syn_gemm_operands *operands, char *scratch) {
  if (plan->path == SYN_GEMM_TINY) {
    plan->kernels->tiny(&(syn_tiny_run){plan->rows, plan->cols, plan->depth, operands->a,
                                        operands->b, operands->c.data});
  } else if (plan->path == SYN_GEMM_POINTS) {
    for (ptrdiff_t col = 0, cols; col < plan->cols; col += cols) {
      const syn_gemm_operands own = syn_operands_at(operands, 0, col);
      cols = syn_min(plan->cols - col, POINTS_AT_ONCE);
      syn_weigh_points(&(syn_tiny_run){1, cols, plan->depth, own.a, own.b, own.c.data});
    }
  } else if (plan->path == SYN_GEMM_DOT) {
    syn_run_dots(plan, operands, scratch);
  } else {
    run_tiled(plan, operands, scratch);
    return;
  }
  if (operands->bias.data || plan->activation)
    finish(plan, operands, 0, operands->c, plan->rows, plan->cols);
}
