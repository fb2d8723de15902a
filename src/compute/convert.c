#include "compute/convert.h"

#include "base/dtype.h"
#include "compute/span.h"
#include "kernels/cast.h"

// Elements between hops, and elements per kernel call: V8 only optimises between calls.
enum { STAGED = 512, DIRECT = 16384 };

void syn_converter_init(syn_converter *converter, syn_dtype from, syn_dtype to) {
  converter->from = from;
  converter->hops = 0;
  converter->sizes[0] = (uint8_t)syn_width(from);
  while (from != to) {
    const syn_cast_hop hop = syn_next_hop(from, to);
    from = hop.result;
    if (!hop.kernel) continue;
    converter->kernels[converter->hops++] = hop.kernel;
    converter->sizes[converter->hops] = (uint8_t)syn_width(from);
  }
}

void syn_convert_span(const syn_converter *converter, void *target, const void *source,
                      ptrdiff_t count) {
  const int hops = converter->hops;
  const uint8_t *sizes = converter->sizes;
  if (!hops) {
    syn_copy_bytes(target, source, count * sizes[0]);
    return;
  }
  // No route passes through complex128.
  _Alignas(SYN_VECTOR) char between[2][STAGED * 8];
  for (ptrdiff_t done = 0, part; done < count; done += part) {
    part = syn_min(count - done, hops == 1 ? DIRECT : STAGED);
    syn_map_run run = {.in = {(const char *)source + done * sizes[0]}};
    for (int hop = 0; hop < hops; hop++) {
      run.out = hop + 1 == hops ? (char *)target + done * sizes[hops] : between[hop % 2];
      run.step[0] = SYN_BLOCK * sizes[hop];
      syn_run_span(converter->kernels[hop], (syn_span_sizes){sizes[hop + 1], {sizes[hop]}}, &run,
                   part);
      run.in[0] = run.out;
    }
  }
}

void syn_convert_elements(void *target, syn_dtype to, const void *source, syn_dtype from,
                          ptrdiff_t count) {
  syn_converter converter;
  syn_converter_init(&converter, from, to);
  syn_convert_span(&converter, target, source, count);
}

static bool is_flat(syn_window window, ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t size) {
  return window.col_step == size && (rows == 1 || window.row_step == cols * size);
}

// Gathers, converts and scatters up to STAGED elements, skipping the steps that are not needed.
static void convert_tile(const syn_converter *converter, syn_window target, syn_window source,
                         ptrdiff_t rows, ptrdiff_t cols) {
  const ptrdiff_t from_size = converter->sizes[0], to_size = converter->sizes[converter->hops];
  _Alignas(SYN_VECTOR) char gathered[STAGED * SYN_MAX_WIDTH], converted[STAGED * SYN_MAX_WIDTH];
  if (!is_flat(source, rows, cols, from_size)) {
    const syn_window flat = {gathered, cols * from_size, from_size};
    syn_copy_2d(flat, source, rows, cols, from_size);
    source = flat;
  }
  const bool is_direct = is_flat(target, rows, cols, to_size);
  syn_convert_span(converter, is_direct ? target.data : converted, source.data, rows * cols);
  if (!is_direct)
    syn_copy_2d(target, (syn_window){converted, cols * to_size, to_size}, rows, cols, to_size);
}

void syn_convert_2d(const syn_converter *converter, syn_window target, syn_window source,
                    ptrdiff_t rows, ptrdiff_t cols) {
  const ptrdiff_t from_size = converter->sizes[0], to_size = converter->sizes[converter->hops];
  if (!converter->hops) {
    syn_copy_2d(target, source, rows, cols, from_size);
    return;
  }
  if (cols >= 4 * SYN_BLOCK && source.col_step == from_size && target.col_step == to_size) {
    for (ptrdiff_t row = 0; row < rows; row++)
      syn_convert_span(converter, target.data + row * target.row_step,
                       source.data + row * source.row_step, cols);
    return;
  }
  const bool transposes = source.row_step == from_size || target.row_step == to_size;
  const ptrdiff_t tile_cols = syn_min(cols, STAGED / (transposes ? syn_min(rows, SYN_BLOCK) : 1));
  const ptrdiff_t tile_rows = STAGED / tile_cols;
  for (ptrdiff_t row = 0; row < rows; row += tile_rows)
    for (ptrdiff_t col = 0; col < cols; col += tile_cols)
      convert_tile(converter, syn_window_at(target, row, col), syn_window_at(source, row, col),
                   syn_min(tile_rows, rows - row), syn_min(tile_cols, cols - col));
}
