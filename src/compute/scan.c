#include "compute/scan.h"

#include "compute/convert.h"
#include "kernels/complex_products.h"
#include "parallel/parallel.h"

// In elements. Slabs under SHORT_SLAB are scanned side by side, one to a lane.
enum { TILE = 2048, TILE_COLS = 512, SHORT_SLAB = 16 };

typedef struct scanner {
  syn_scan_kernel *kernel;
  syn_converter load, store;
  ptrdiff_t in_size, size, out_size;
  char *out;
  const char *in;
  ptrdiff_t length, row_stride, col_stride;
  // A task is a strip of up to TILE_COLS of the `lines` in one of the groups, which are
  // `group_stride` apart.
  ptrdiff_t lines, group_stride;
} scanner;

// Scans `cols` neighbouring lines from end to end, starting at element `first`.
static void scan_strip(const scanner *s, ptrdiff_t first, ptrdiff_t cols) {
  _Alignas(SYN_VECTOR) char in[TILE * 8 + SYN_VECTOR], out[sizeof in], carry[TILE_COLS * 16];
  const ptrdiff_t row_bytes = cols * s->size, tile_rows = (s->size > 8 ? TILE / 2 : TILE) / cols;
  const bool is_flat = s->col_stride == 1 && s->row_stride == cols;
  const bool fits = cols == 1 ? is_flat : s->col_stride == 1 && row_bytes % SYN_VECTOR == 0;
  const bool reads_directly = fits && !s->load.hops && (is_flat || !s->store.hops);
  const bool writes_directly = fits && !s->store.hops && (is_flat || !s->load.hops);
  const ptrdiff_t step = reads_directly ? s->row_stride * s->size : row_bytes;
  for (ptrdiff_t row = 0, rows; row < s->length; row += rows) {
    rows = syn_min(tile_rows, s->length - row);
    const ptrdiff_t at = first + row * s->row_stride;
    const syn_window source = {(char *)s->in + at * s->in_size, s->row_stride * s->in_size,
                               s->col_stride * s->in_size};
    const syn_window target = {s->out + at * s->out_size, s->row_stride * s->out_size,
                               s->col_stride * s->out_size};
    if (!reads_directly) {
      if (is_flat)
        syn_convert_span(&s->load, in, source.data, rows * cols);
      else
        syn_convert_2d(&s->load, (syn_window){in, step, s->size}, source, rows, cols);
      wasm_v128_store(in + rows * step, wasm_i32x4_splat(0));
    }
    s->kernel(&(syn_scan_tile){writes_directly ? target.data : out,
                               reads_directly ? source.data : in, carry, !row, rows, cols, step});
    if (writes_directly) continue;
    if (is_flat)
      syn_convert_span(&s->store, target.data, out, rows * cols);
    else
      syn_convert_2d(&s->store, target, (syn_window){out, step, s->size}, rows, cols);
  }
}

static void scan_strips(const void *context, ptrdiff_t begin, ptrdiff_t end, int worker) {
  const scanner *s = context;
  const ptrdiff_t strips = syn_ceil_div(s->lines, TILE_COLS);
  (void)worker;
  for (ptrdiff_t task = begin; task < end; task++) {
    const ptrdiff_t line = task % strips * TILE_COLS;
    scan_strip(s, task / strips * s->group_stride + line * s->col_stride,
               syn_min(TILE_COLS, s->lines - line));
  }
}

static syn_dtype lanes_for(syn_dtype dtype) {
  if (syn_is_complex(dtype)) return SYN_COMPLEX128;
  return syn_width(dtype) >= 4 ? dtype : syn_is_half(dtype) ? SYN_FP32 : SYN_INT32;
}

void syn_scan_axis(syn_scan_op op, const syn_tensor *target, const syn_tensor *source, int axis) {
  // Complex numbers add as two real columns.
  const bool is_in_parts = op == SYN_CUMSUM && syn_is_complex(source->dtype);
  const syn_dtype dtype = is_in_parts ? syn_real_dtype(target->dtype) : target->dtype;
  const syn_dtype given = is_in_parts ? dtype : source->dtype, lanes = lanes_for(dtype);
  const ptrdiff_t count = syn_size(source) << is_in_parts;
  ptrdiff_t inner = 1 << is_in_parts;
  for (int i = axis + 1; i < source->rank; i++) inner *= source->shape[i];
  const ptrdiff_t slab = source->shape[axis] * inner, outer = count / slab;
  const bool is_across = slab < SHORT_SLAB && outer > inner;
  scanner s = {.kernel = syn_is_complex(lanes) ? syn_running_complex_product
                                               : syn_scan_kernels[op][lanes],
               .in_size = syn_width(given),
               .size = syn_width(lanes),
               .out_size = syn_width(dtype),
               .out = syn_data(target),
               .in = syn_data(source),
               .length = source->shape[axis],
               .row_stride = inner,
               .col_stride = is_across ? slab : 1,
               .lines = is_across ? outer : inner,
               .group_stride = is_across ? 1 : slab};
  syn_converter_init(&s.load, given, lanes);
  syn_converter_init(&s.store, lanes, dtype);
  const ptrdiff_t tasks = (is_across ? inner : outer) * syn_ceil_div(s.lines, TILE_COLS);
  syn_parallel_for(tasks, count / 3, scan_strips, &s);
}
