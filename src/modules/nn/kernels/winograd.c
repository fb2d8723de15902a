// Each transform is one of a line, applied along both axes. The lanes hold four separate problems.
#include "modules/nn/kernels/winograd.h"

#include "kernels/floats.h"

// The middle terms are twice the usual ones. There are fewer sums than weights to halve.
SYN_INLINE void filter_line(syn_f32 a, syn_f32 b, syn_f32 c, syn_f32 terms[4]) {
  const syn_f32 ends = a + c;
  terms[0] = a;
  terms[1] = ends + b;
  terms[2] = ends - b;
  terms[3] = c;
}

SYN_INLINE void pixel_line(syn_f32 a, syn_f32 b, syn_f32 c, syn_f32 d, syn_f32 terms[4]) {
  terms[0] = a - c;
  terms[1] = b + c;
  terms[2] = c - b;
  terms[3] = b - d;
}

SYN_INLINE void sum_line(const syn_f32 terms[4], syn_f32 half, syn_f32 *first, syn_f32 *second) {
  *first = (terms[1] + terms[2]) * half + terms[0];
  *second = (terms[1] - terms[2]) * half - terms[3];
}

// Element j of `from[i]` goes to lane i of `lanes[j]`.
SYN_INLINE void load_across(const float *const from[4], ptrdiff_t at, syn_f32 lanes[4]) {
  v128_t rows[4];
  SYN_FOUR(i) rows[i] = wasm_v128_load(from[i] + at);
  syn_transpose_square(rows, 4);
  SYN_FOUR(i) lanes[i] = (syn_f32)rows[i];
}

// Wasm has no prefetch. These loads wait for memory together, and the transform's would in turn.
void syn_fetch_filters(const char *first, ptrdiff_t step, ptrdiff_t count, ptrdiff_t bytes) {
  const volatile char *filters = first;
  for (ptrdiff_t at = 0; at < bytes; at += 64)
    for (ptrdiff_t i = 0; i < count; i++) (void)filters[i * step + at];
}

void syn_transform_filter(float *row, const float *filter, ptrdiff_t depth) {
  for (ptrdiff_t next = 0; next < depth; next += 4) {
    const ptrdiff_t channel = syn_min(next, depth - 4);
    const float *first = filter + 9 * channel;
    const float *const from[] = {first, first + 9, first + 18, first + 27};
    syn_f32 taps[9], down[3][4], terms[4];
    load_across(from, 0, taps);
    load_across(from, 4, taps + 4);
    taps[8] = (syn_f32){from[0][8], from[1][8], from[2][8], from[3][8]};
    SYN_UNROLL for (ptrdiff_t j = 0; j < 3; j++) {
      filter_line(taps[j], taps[3 + j], taps[6 + j], down[j]);
    }
    SYN_FOUR(i) {
      filter_line(down[0][i], down[1][i], down[2][i], terms);
      SYN_FOUR(j) syn_store(row + channel + syn_term_panel(4 * i + j), terms[j]);
    }
  }
}

void syn_transform_pixels(const syn_pixels_run *run, float *row, const float *plane) {
  const syn_pixels_run own = *run;
  for (ptrdiff_t tile = 0; tile < own.count; tile += own.tile_cols, row += own.tile_step) {
    for (ptrdiff_t col = 0; col < own.tile_cols; col += 4) {
      const float *from[4];
      SYN_FOUR(i) from[i] = plane + own.places[tile + col + i];
      syn_f32 across[4][4], line[4];
      SYN_FOUR(i) {
        load_across(from, i * own.row_step, line);
        pixel_line(line[0], line[1], line[2], line[3], across[i]);
      }
      SYN_FOUR(j) {
        pixel_line(across[0][j], across[1][j], across[2][j], across[3][j], line);
        SYN_FOUR(i) syn_store(row + col + (4 * i + j) * own.term_step, line[i]);
      }
    }
  }
}

bool syn_transform_sums(float *squares, const float *sums, ptrdiff_t term_step, ptrdiff_t count,
                        float bias) {
  const syn_f32 half = (syn_f32)syn_held(126 << 23);
  v128_t doubt = wasm_i32x4_splat(0);
  for (ptrdiff_t at = 0; at < count; at += 4) {
    syn_f32 line[4], left[4], right[4], corners[4];
    SYN_FOUR(i) {
      SYN_FOUR(j) line[j] = syn_load(sums + at + (4 * i + j) * term_step);
      sum_line(line, half, left + i, right + i);
    }
    sum_line(left, half, corners, corners + 2);
    sum_line(right, half, corners + 1, corners + 3);
    v128_t outputs[4];
    SYN_FOUR(i) {
      // A finite number less itself has no bit set.
      doubt = wasm_v128_or(doubt, wasm_f32x4_sub((v128_t)corners[i], (v128_t)corners[i]));
      outputs[i] = (v128_t)(corners[i] + bias);
    }
    syn_transpose_square(outputs, 4);
    SYN_FOUR(i) wasm_v128_store(squares + 4 * (at + i), outputs[i]);
  }
  return !wasm_v128_any_true(doubt);
}

void syn_place_squares(float *plane, const float *squares, const syn_square_place *places,
                       ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i++, squares += 4) {
    float *top = plane + places[i].top, *bottom = plane + places[i].bottom;
    // The top row goes last, over a bottom row that has no place of its own.
    if (places[i].is_narrow) {
      *bottom = squares[2];
      *top = squares[0];
    } else {
      memcpy(bottom, squares + 2, 8);
      memcpy(top, squares, 8);
    }
  }
}
