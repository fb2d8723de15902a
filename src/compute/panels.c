#include "compute/panels.h"

#include "base/dtype.h"
#include "compute/span.h"
#include "kernels/arithmetic.h"
#include "kernels/floats.h"
#include "kernels/gemm_halves.h"

syn_window syn_first_matrix(const syn_tensor *tensor) {
  const int32_t *sizes = tensor->shape + tensor->rank - 2;
  const int32_t *strides = tensor->strides + tensor->rank - 2;
  const ptrdiff_t size = syn_width(tensor->dtype);
  return (syn_window){syn_data(tensor), sizes[0] == 1 ? size : strides[0] * size,
                      sizes[1] == 1 ? size : strides[1] * size};
}

static void scale_rows(syn_window staged, ptrdiff_t rows, ptrdiff_t depth, double alpha) {
  const uint8_t size = (uint8_t)staged.col_step;
  v128_t factors[8];
  for (ptrdiff_t i = 0; i < size; i++)
    factors[i] = size == 4 ? wasm_f32x4_splat((float)alpha) : wasm_f64x2_splat(alpha);
  for (ptrdiff_t i = 0; i < rows; i++) {
    char *row = syn_window_at(staged, i, 0).data;
    syn_run_span(syn_mul_kernels[size == 4 ? SYN_FP32 : SYN_FP64],
                 (syn_span_sizes){size, {size, size}},
                 &(syn_map_run){0, row, {row, (char *)factors}, {SYN_BLOCK * size}}, depth);
  }
}

void syn_stage_rows(const syn_converter *converter, const double *alpha, syn_window staged,
                    syn_window a, ptrdiff_t rows, ptrdiff_t depth) {
  // Rows that continue one another are one long row.
  if (a.row_step == depth * a.col_step && staged.row_step == depth * staged.col_step) {
    depth *= rows;
    rows = 1;
  }
  bool is_done =
      converter->from == SYN_FP16 && staged.col_step == 4 && a.col_step == 2 && depth >= 8;
  for (ptrdiff_t i = 0; i < rows && is_done; i++)
    is_done = syn_widen_fp16((float *)syn_window_at(staged, i, 0).data, syn_window_at(a, i, 0).data,
                             depth);
  if (!is_done) syn_convert_2d(converter, staged, a, rows, depth);
  if (alpha) scale_rows(staged, rows, depth, *alpha);
}

// In the order of the `row` kernel. What the sweeps leave is widened first, to the same bits.
static void run_row_of_halves(const syn_converter *converter, const syn_tile_run *run) {
  enum { SPAN = 256 };
  const ptrdiff_t cols = 8 * run->tiles, apart = run->depth / SYN_ROW_SWEEP;
  float *sums = (float *)run->c, wide[SPAN];
  if (!run->accumulates) memset(sums, 0, (size_t)cols * 4);
  for (ptrdiff_t step = 0, done = 0; step < run->depth; step++) {
    const bool is_swept = step < SYN_ROW_SWEEP * apart;
    const ptrdiff_t k = is_swept ? step / SYN_ROW_SWEEP + step % SYN_ROW_SWEEP * apart : step;
    if (k < apart) done = syn_sweep_halves(run, converter->from == SYN_FP16, k, apart);
    for (ptrdiff_t col = is_swept ? done : 0; col < cols; col += SPAN) {
      const ptrdiff_t count = syn_min(SPAN, cols - col);
      syn_convert_span(converter, wide, run->b + k * run->b_row_step + 2 * col, count);
      for (ptrdiff_t i = 0; i < count; i += 4)
        syn_store(sums + col + i,
                  syn_load(sums + col + i) + ((const float *)run->a)[k] * syn_load(wide + i));
    }
  }
}

static void run_tiles(const syn_panels *panels, syn_tile_run run, ptrdiff_t rows,
                      const syn_converter *b_halves) {
  const syn_gemm_kernels *kernels = panels->kernels;
  if (!panels->is_one_row) {
    (panels->is_in_place ? kernels->in_place : kernels->tile)[rows - 1](&run);
    return;
  }
  run.tiles *= kernels->tile_bytes / (2 * SYN_VECTOR);
  if (b_halves)
    run_row_of_halves(b_halves, &run);
  else
    kernels->row(&run);
}

// Runs the last, partial tile of a row of tiles in a spare tile of C.
static void run_edge(const syn_panels *panels, syn_tile_run run, ptrdiff_t rows) {
  const ptrdiff_t size = syn_width(panels->kernels->dtype),
                  tile_bytes = panels->kernels->tile_bytes;
  v128_t spare[SYN_MAX_TILE_ROWS * SYN_MAX_TILE_BYTES / SYN_VECTOR];
  const syn_window c = {run.c + run.tiles * tile_bytes, run.c_row_step, size};
  const syn_window edge = {(char *)spare, tile_bytes, size};
  if (run.accumulates) {
    for (ptrdiff_t i = 0; i < rows * tile_bytes / SYN_VECTOR; i++) spare[i] = wasm_i32x4_splat(0);
    syn_copy_2d(edge, c, rows, panels->edge_cols, size);
  }
  run.tiles = 1;
  run.b = panels->b_edge;
  run.b_row_step = run.c_row_step = tile_bytes;
  run.c = edge.data;
  run_tiles(panels, run, rows, NULL);
  syn_copy_2d(c, edge, rows, panels->edge_cols, size);
}

// A panel takes rows that are far apart, so that over the panels each of its rows is one long
// stream for the prefetcher. That also spreads leftover rows: 4 + 4 + 4 beats 5 + 5 + 2.
void syn_multiply_panels(const syn_panels *panels, syn_window a, ptrdiff_t rows, syn_tile_run run) {
  const syn_window staged = {panels->staging, SYN_PANEL_STEP, syn_width(panels->kernels->dtype)};
  const ptrdiff_t count = syn_ceil_div(rows, panels->kernels->tile_rows);
  const ptrdiff_t fewest = rows / count, longer = rows - fewest * count;
  const syn_window c = {run.c, run.c_row_step};
  run.a = staged.data;
  run.a_row_step = a.row_step * count;
  run.a_col_step = a.col_step;
  run.c_row_step *= count;
  for (ptrdiff_t panel = 0; panel < count; panel++) {
    const ptrdiff_t height = fewest + (panel < longer);
    const syn_window source = {syn_window_at(a, panel, 0).data, run.a_row_step, a.col_step};
    if (panels->is_in_place)
      run.a = source.data;
    else
      syn_stage_rows(panels->converter, panels->alpha, staged, source, height, run.depth);
    run.c = syn_window_at(c, panel, 0).data;
    if (run.tiles) run_tiles(panels, run, height, panels->b_halves);
    if (panels->edge_cols) run_edge(panels, run, height);
  }
}
