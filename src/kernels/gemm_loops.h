// The loops that matmul's micro-kernels are made from. They use no C stack and no static data,
// because they also run from the relaxed-SIMD module, which has neither.
#pragma once

#include "kernels/gemm.h"

typedef struct syn_gemm_lanes {
  ptrdiff_t size;
  v128_t (*multiply_add)(v128_t a, v128_t b, v128_t sum);
  v128_t (*add)(v128_t a, v128_t b);
  bool is_paired; // a lane of an operand holds two steps of k
} syn_gemm_lanes;

// V8 allocates registers in the order that it is given. Volatile loads stop LLVM from hoisting
// every broadcast above the multiplies, which would spill the accumulators.
SYN_INLINE v128_t syn_load_in_order(const char *p) {
#ifdef __wasm__
  typedef v128_t unaligned __attribute__((aligned(1)));
  return *(const volatile unaligned *)p;
#else
  return wasm_v128_load(p);
#endif
}

SYN_INLINE v128_t syn_splat_in_order(const char *p, ptrdiff_t size) {
#ifdef __wasm__
  return size == 4 ? wasm_i32x4_splat(*(const volatile int32_t *)p)
                   : wasm_i64x2_splat(*(const volatile int64_t *)p);
#else
  return syn_load_splat(p, size);
#endif
}

// Bytes to read, one at each step of a loop, only to bring them into the cache.
typedef struct syn_touches {
  bool is_on;
  const volatile char *next;
  ptrdiff_t step;
} syn_touches;

// The k loop is left rolled: V8 unrolls it, and schedules a hand-unrolled one badly.
SYN_INLINE void syn_touching_tile_loop(const syn_tile_run *run, syn_gemm_lanes lanes,
                                       ptrdiff_t rows, ptrdiff_t vectors, bool is_in_place,
                                       syn_touches touches) {
  const ptrdiff_t b_row_step = run->b_row_step, c_row_step = run->c_row_step;
  const ptrdiff_t a_row_step = is_in_place ? run->a_row_step : SYN_PANEL_STEP;
  const ptrdiff_t a_col_step = is_in_place ? run->a_col_step : lanes.size;
  const char *a_last = run->a + (run->depth - 1) * a_col_step;
  for (ptrdiff_t tile = 0; tile < run->tiles; tile++) {
    const char *a = run->a, *b = run->b + tile * run->b_tile_step;
    const char *b_last = b + (run->depth - 1) * b_row_step;
    char *c = run->c + tile * vectors * SYN_VECTOR;
    v128_t sums[SYN_MAX_TILE_ROWS][4];
    SYN_UNROLL for (ptrdiff_t i = 0; i < rows; i++) {
      SYN_UNROLL for (ptrdiff_t j = 0; j < vectors; j++) sums[i][j] = wasm_i32x4_splat(0);
    }
    for (;; a += a_col_step, b += b_row_step) {
      v128_t b_row[4];
      SYN_UNROLL for (ptrdiff_t j = 0; j < vectors; j++) {
        b_row[j] = syn_load_in_order(b + j * SYN_VECTOR);
      }
      SYN_UNROLL for (ptrdiff_t i = 0; i < rows; i++) {
        const v128_t scale = syn_splat_in_order(a + i * a_row_step, lanes.size);
        SYN_UNROLL for (ptrdiff_t j = 0; j < vectors; j++) {
          sums[i][j] = lanes.multiply_add(scale, b_row[j], sums[i][j]);
        }
      }
      if (touches.is_on) {
        (void)*touches.next;
        touches.next += touches.step;
      }
      // A step can be 0, but only one that is given.
      if (is_in_place ? b == b_last : a == a_last) break;
    }
    if (run->accumulates) {
      SYN_UNROLL for (ptrdiff_t i = 0; i < rows; i++) {
        SYN_UNROLL for (ptrdiff_t j = 0; j < vectors; j++) {
          sums[i][j] = lanes.add(sums[i][j], wasm_v128_load(c + i * c_row_step + j * SYN_VECTOR));
        }
      }
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < rows; i++) {
      SYN_UNROLL for (ptrdiff_t j = 0; j < vectors; j++) {
        wasm_v128_store(c + i * c_row_step + j * SYN_VECTOR, sums[i][j]);
      }
    }
  }
}

SYN_INLINE void syn_tile_loop(const syn_tile_run *run, syn_gemm_lanes lanes, ptrdiff_t rows,
                              ptrdiff_t vectors, bool is_in_place) {
  syn_touching_tile_loop(run, lanes, rows, vectors, is_in_place, (syn_touches){0});
}

// Adds `depth` scaled rows of B, `apart` rows apart, to C, with the scales held in registers.
SYN_INLINE void syn_row_sweep(const syn_tile_run *run, syn_gemm_lanes lanes, ptrdiff_t first,
                              ptrdiff_t depth, ptrdiff_t apart) {
  const ptrdiff_t step = run->b_row_step * apart;
  const char *b = run->b + first * run->b_row_step;
  char *c = run->c;
  const char *end = c + run->tiles * 2 * SYN_VECTOR;
  v128_t scales[8];
  SYN_UNROLL for (ptrdiff_t k = 0; k < depth; k++) {
    scales[k] = syn_splat_in_order(run->a + (first + k * apart) * lanes.size, lanes.size);
  }
  for (; c != end; c += 2 * SYN_VECTOR, b += 2 * SYN_VECTOR) {
    v128_t low = wasm_v128_load(c), high = wasm_v128_load(c + SYN_VECTOR);
    SYN_UNROLL for (ptrdiff_t k = 0; k < depth; k++) {
      low = lanes.multiply_add(scales[k], wasm_v128_load(b + k * step), low);
      high = lanes.multiply_add(scales[k], wasm_v128_load(b + k * step + SYN_VECTOR), high);
    }
    wasm_v128_store(c, low);
    wasm_v128_store(c + SYN_VECTOR, high);
  }
}

// Each sweep takes a row from each quarter of B, so that the prefetcher sees four long streams.
SYN_INLINE void syn_row_loop(const syn_tile_run *run, syn_gemm_lanes lanes) {
  if (!run->accumulates) memset(run->c, 0, (size_t)(run->tiles * 2 * SYN_VECTOR));
  const ptrdiff_t apart = run->depth / SYN_ROW_SWEEP;
  for (ptrdiff_t k = 0; k < apart; k++) syn_row_sweep(run, lanes, k, SYN_ROW_SWEEP, apart);
  for (ptrdiff_t k = SYN_ROW_SWEEP * apart; k < run->depth; k++) syn_row_sweep(run, lanes, k, 1, 1);
}

// Stores the lane sums of the first `count` of four vectors.
SYN_INLINE void syn_store_lane_sums(char *c, const v128_t *v, ptrdiff_t count,
                                    syn_gemm_lanes lanes) {
  const ptrdiff_t size = lanes.size;
  v128_t low = lanes.add(syn_zip_low(v[0], v[1], size), syn_zip_high(v[0], v[1], size));
  v128_t high = lanes.add(syn_zip_low(v[2], v[3], size), syn_zip_high(v[2], v[3], size));
  if (size == 4) low = lanes.add(syn_zip_low(low, high, 8), syn_zip_high(low, high, 8));
  if (count >= SYN_DOT_COLS) {
    wasm_v128_store(c, low);
    if (size == 8) wasm_v128_store(c + SYN_VECTOR, high);
    return;
  }
  syn_store_first(c, low, size);
  if (count > 1)
    syn_store_first(c + size, size == 4 ? wasm_u64x2_shr(low, 32) : syn_high_half(low), size);
  if (count > 2) syn_store_first(c + 2 * size, size == 4 ? syn_high_half(low) : high, size);
}

SYN_INLINE ptrdiff_t syn_dot_bytes(const syn_dot_run *run, syn_gemm_lanes lanes) {
  return run->depth * (lanes.is_paired ? lanes.size / 2 : lanes.size);
}

// Adds what C holds, if that counts, to the first lane.
SYN_INLINE v128_t syn_dot_with_c(const syn_dot_run *run, ptrdiff_t row, ptrdiff_t col, v128_t sum,
                                 syn_gemm_lanes lanes) {
  if (!run->accumulates) return sum;
  const char *c = run->c + row * run->c_row_step + col * lanes.size;
  return lanes.add(sum, lanes.size == 4 ? wasm_v128_load32_zero(c) : wasm_v128_load64_zero(c));
}

// Adds the last vector of `bytes`, masked where it overlaps the one before it. Both sides are
// masked, since zero times infinity is not zero.
SYN_INLINE v128_t syn_dot_finish(const char *a, const char *b, ptrdiff_t bytes, v128_t sum,
                                 syn_gemm_lanes lanes) {
  const v128_t mask = wasm_i16x8_ge(wasm_i16x8_make(0, 2, 4, 6, 8, 10, 12, 14),
                                    wasm_i16x8_splat((int16_t)(-bytes & (SYN_VECTOR - 1))));
  return lanes.multiply_add(wasm_v128_and(wasm_v128_load(a + bytes - SYN_VECTOR), mask),
                            wasm_v128_and(wasm_v128_load(b + bytes - SYN_VECTOR), mask), sum);
}

// One row is bound by memory. Its four columns come from the four quarters of B, so that they are
// long streams for the prefetcher and not short ones.
SYN_INLINE void syn_dot_row_loop(const syn_dot_run *run, syn_gemm_lanes lanes) {
  const ptrdiff_t size = lanes.size, bytes = syn_dot_bytes(run, lanes), whole = bytes & -SYN_VECTOR;
  const ptrdiff_t cols = run->cols, quarter = syn_ceil_div(cols, SYN_DOT_COLS);
  const char *a = run->a;
  for (ptrdiff_t col = 0; col < quarter; col++) {
    const char *b[SYN_DOT_COLS];
    v128_t sums[SYN_DOT_COLS];
    SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
      const ptrdiff_t column = syn_min(col + j * quarter, cols - 1);
      b[j] = run->b + column * run->b_col_step;
      sums[j] = wasm_i32x4_splat(0);
    }
    // In runs, as one long sum would drift.
    for (ptrdiff_t at = 0; at != whole;) {
      v128_t runs[SYN_DOT_COLS];
      SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) runs[j] = wasm_i32x4_splat(0);
      for (const ptrdiff_t end = syn_min(at + 256 * SYN_VECTOR, whole); at != end;
           at += SYN_VECTOR) {
        const v128_t a_part = wasm_v128_load(a + at);
        SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
          runs[j] = lanes.multiply_add(a_part, wasm_v128_load(b[j] + at), runs[j]);
        }
      }
      SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) sums[j] = lanes.add(sums[j], runs[j]);
    }
    SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
      v128_t sum = whole == bytes ? sums[j] : syn_dot_finish(a, b[j], bytes, sums[j], lanes);
      sum = lanes.add(sum, syn_high_half(sum));
      if (size == 4) sum = lanes.add(sum, wasm_u64x2_shr(sum, 32));
      const ptrdiff_t column = col + j * quarter;
      if (column < cols)
        syn_store_first(run->c + column * size, syn_dot_with_c(run, 0, column, sum, lanes), size);
    }
  }
}

SYN_INLINE void syn_dot_loop(const syn_dot_run *run, syn_gemm_lanes lanes) {
  const ptrdiff_t bytes = syn_dot_bytes(run, lanes), whole = bytes & -SYN_VECTOR;
  const char *a[SYN_DOT_ROWS] = {run->a, run->a + run->a_row_step};
  for (ptrdiff_t col = 0; col < run->cols; col += SYN_DOT_COLS) {
    const char *b[SYN_DOT_COLS];
    v128_t sums[SYN_DOT_ROWS][SYN_DOT_COLS], a_rows[SYN_DOT_ROWS];
    SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
      const ptrdiff_t column = syn_min(col + j, run->cols - 1);
      b[j] = run->b + column * run->b_col_step;
      SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_DOT_ROWS; i++) { sums[i][j] = wasm_i32x4_splat(0); }
    }
    for (ptrdiff_t at = 0; at != whole; at += SYN_VECTOR) {
      SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_DOT_ROWS; i++) a_rows[i] =
          syn_load_in_order(a[i] + at);
      SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
        const v128_t b_col = syn_load_in_order(b[j] + at);
        SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_DOT_ROWS; i++) {
          sums[i][j] = lanes.multiply_add(a_rows[i], b_col, sums[i][j]);
        }
      }
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_DOT_ROWS; i++) {
      if (whole != bytes) {
        SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
          sums[i][j] = syn_dot_finish(a[i], b[j], bytes, sums[i][j], lanes);
        }
      }
      SYN_UNROLL for (ptrdiff_t j = 0; j < SYN_DOT_COLS; j++) {
        sums[i][j] = syn_dot_with_c(run, i, syn_min(col + j, run->cols - 1), sums[i][j], lanes);
      }
      syn_store_lane_sums(run->c + i * run->c_row_step + col * lanes.size, sums[i], run->cols - col,
                          lanes);
    }
  }
}

// Takes a vector of columns at a time where B's rows allow, and else one.
SYN_INLINE void syn_tiny_loop(const syn_tiny_run *run, syn_gemm_lanes lanes) {
  const syn_window a = run->a, b = run->b;
  const ptrdiff_t rows = run->rows, cols = run->cols, depth = run->depth, size = lanes.size;
  const bool is_wide = b.col_step == size && cols * size >= SYN_VECTOR;
  const ptrdiff_t together = is_wide ? SYN_VECTOR / size : 1;
  for (ptrdiff_t i = 0; i < rows; i++) {
    for (ptrdiff_t next = 0; next < cols; next += together) {
      const ptrdiff_t j = syn_min(next, cols - together);
      ptrdiff_t a_at = i * a.row_step, b_at = j * b.col_step;
      v128_t sum = wasm_i32x4_splat(0);
      for (ptrdiff_t k = 0; k < depth; k++, a_at += a.col_step, b_at += b.row_step) {
        const char *from = b.data + b_at;
        sum = lanes.multiply_add(syn_load_splat(a.data + a_at, size),
                                 is_wide ? wasm_v128_load(from) : syn_load_splat(from, size), sum);
      }
      char *c = run->c + (i * cols + j) * size;
      if (is_wide)
        wasm_v128_store(c, sum);
      else
        syn_store_first(c, sum, size);
    }
  }
}
