#include "kernels/copy.h"

// From here on the host's memcpy, with its wider vectors, repays the call.
enum { BULK_BYTES = 1024 };

SYN_INLINE void copy_ends(char *target, const char *source, ptrdiff_t bytes, size_t piece) {
  memcpy(target, source, piece);
  memcpy(target + bytes - piece, source + bytes - piece, piece);
}

SYN_INLINE void copy_vectors(char *target, const char *source, ptrdiff_t count) {
  SYN_UNROLL for (ptrdiff_t i = 0; i < count * SYN_VECTOR; i += SYN_VECTOR) {
    wasm_v128_store(target + i, wasm_v128_load(source + i));
  }
}

// In pieces of `count` vectors, of which the last may overlap the one before it.
SYN_INLINE void copy_pieces(char *target, const char *source, ptrdiff_t bytes, ptrdiff_t count) {
  const ptrdiff_t last = bytes - count * SYN_VECTOR;
  for (ptrdiff_t i = 0; i < last; i += count * SYN_VECTOR)
    copy_vectors(target + i, source + i, count);
  copy_vectors(target + last, source + last, count);
}

SYN_INLINE void copy_run(char *target, const char *source, ptrdiff_t bytes) {
  if (bytes >= 4 * SYN_VECTOR) {
    if (bytes >= BULK_BYTES)
      memcpy(target, source, (size_t)bytes);
    else
      copy_pieces(target, source, bytes, 4);
  } else if (bytes >= SYN_VECTOR) {
    copy_pieces(target, source, bytes, 1);
  } else if (bytes >= 8) {
    copy_ends(target, source, bytes, 8);
  } else if (bytes >= 4) {
    copy_ends(target, source, bytes, 4);
  } else if (bytes >= 2) {
    copy_ends(target, source, bytes, 2);
  } else if (bytes) {
    *target = *source;
  }
}

void syn_copy_bytes(void *target, const void *source, ptrdiff_t bytes) {
  copy_run(target, source, bytes);
}

SYN_INLINE v128_t reverse_lanes(v128_t v, ptrdiff_t size) {
  if (size == 1)
    return wasm_i8x16_shuffle(v, v, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  if (size == 2) return wasm_i16x8_shuffle(v, v, 7, 6, 5, 4, 3, 2, 1, 0);
  if (size == 4) return wasm_i32x4_shuffle(v, v, 3, 2, 1, 0);
  return size == 8 ? wasm_i64x2_shuffle(v, v, 1, 0) : v;
}

// Fills whole vectors of a contiguous row, and returns how many elements that was.
SYN_INLINE ptrdiff_t gather_vectors(char *target, const char *source, ptrdiff_t step,
                                    ptrdiff_t count, ptrdiff_t size) {
  const ptrdiff_t lanes = SYN_VECTOR / size, whole = count & -lanes;
  const char *end = target + whole * size;
  if (step == 0) {
    const v128_t v = syn_load_splat(source, size);
    for (; end - target >= 4 * SYN_VECTOR; target += 4 * SYN_VECTOR)
      SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) wasm_v128_store(target + i * SYN_VECTOR, v);
    for (; target != end; target += SYN_VECTOR) wasm_v128_store(target, v);
  } else if (step == -size) {
    for (ptrdiff_t at = size - SYN_VECTOR; target != end; target += SYN_VECTOR, at -= SYN_VECTOR)
      wasm_v128_store(target, reverse_lanes(wasm_v128_load(source + at), size));
  } else if (size == 4 && step == 8) {
    // The second load starts one element early, so that it ends on the last one wanted.
    for (ptrdiff_t at = 0; target != end; target += SYN_VECTOR, at += 2 * SYN_VECTOR) {
      const v128_t low = wasm_v128_load(source + at), high = wasm_v128_load(source + at + 12);
      wasm_v128_store(target, wasm_i32x4_shuffle(low, high, 0, 2, 5, 7));
    }
  } else if (size == 4) {
    for (ptrdiff_t at = 0; target != end; target += SYN_VECTOR, at += 4 * step) {
      v128_t v = wasm_v128_load32_zero(source + at);
      v = wasm_v128_load32_lane(source + at + step, v, 1);
      v = wasm_v128_load32_lane(source + at + 2 * step, v, 2);
      wasm_v128_store(target, wasm_v128_load32_lane(source + at + 3 * step, v, 3));
    }
  } else if (size == 8) {
    for (ptrdiff_t at = 0; target != end; target += SYN_VECTOR, at += 2 * step)
      wasm_v128_store(
          target, wasm_v128_load64_lane(source + at + step, wasm_v128_load64_zero(source + at), 1));
  } else {
    return 0;
  }
  return whole;
}

SYN_INLINE void copy_strided(syn_window target, syn_window source, ptrdiff_t rows, ptrdiff_t cols,
                             ptrdiff_t size) {
  for (ptrdiff_t row = 0; row < rows; row++) {
    char *to = target.data + row * target.row_step;
    const char *from = source.data + row * source.row_step;
    ptrdiff_t col =
        target.col_step == size ? gather_vectors(to, from, source.col_step, cols, size) : 0;
    ptrdiff_t to_at = col * target.col_step, from_at = col * source.col_step;
    for (; col < cols; col++, to_at += target.col_step, from_at += source.col_step)
      memcpy(to + to_at, from + from_at, (size_t)size);
  }
}

// The target's rows and the source's columns are contiguous, and both span a vector or more.
// Ragged edges repeat part of the square before them.
SYN_INLINE void copy_transposed(syn_window target, syn_window source, ptrdiff_t rows,
                                ptrdiff_t cols, ptrdiff_t size) {
  const ptrdiff_t lanes = SYN_VECTOR / size;
  for (ptrdiff_t r = 0; r < rows; r += lanes) {
    const ptrdiff_t row = syn_min(r, rows - lanes);
    char *to_row = target.data + row * target.row_step;
    const char *from_row = source.data + row * size;
    for (ptrdiff_t c = 0; c < cols; c += lanes) {
      const ptrdiff_t col = syn_min(c, cols - lanes);
      const char *from = from_row + col * source.col_step;
      char *to = to_row + col * size;
      v128_t square[16];
      SYN_UNROLL for (ptrdiff_t i = 0; i < lanes; i++) {
        square[i] = wasm_v128_load(from + i * source.col_step);
      }
      syn_transpose_square(square, size);
      SYN_UNROLL for (ptrdiff_t i = 0; i < lanes; i++) {
        wasm_v128_store(to + i * target.row_step, square[i]);
      }
    }
  }
}

// Two or three rows of 4-byte elements, from a source that has them side by side, as [n, 3] does.
// Each load takes in the start of the next column, so the last is left; returns how many were done.
static ptrdiff_t split_channels(syn_window target, syn_window source, ptrdiff_t rows,
                                ptrdiff_t cols) {
  const ptrdiff_t done = (cols - 1) & -4, step = source.col_step;
  const char *from = source.data;
  for (char *to = target.data, *end = to + done * 4; to != end;
       to += SYN_VECTOR, from += 4 * step) {
    v128_t square[4];
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) square[i] = wasm_v128_load(from + i * step);
    const v128_t low = syn_zip_low(square[0], square[1], 4),
                 high = syn_zip_low(square[2], square[3], 4);
    wasm_v128_store(to, syn_zip_low(low, high, 8));
    wasm_v128_store(to + target.row_step, syn_zip_high(low, high, 8));
    if (rows == 3)
      wasm_v128_store(to + 2 * target.row_step,
                      syn_zip_low(syn_zip_high(square[0], square[1], 4),
                                  syn_zip_high(square[2], square[3], 4), 8));
  }
  return done;
}

// Adjacent rows of two or three 4-byte elements, each one value repeated. Each store spills into
// the next row, so the last is left; returns how many were done.
static ptrdiff_t repeat_in_rows(syn_window target, syn_window source, ptrdiff_t rows) {
  for (const char *end = target.data + (rows - 1) * target.row_step; target.data != end;
       target.data += target.row_step, source.data += source.row_step)
    wasm_v128_store(target.data, wasm_v128_load32_splat(source.data));
  return rows - 1;
}

// Rows shorter than a vector, to adjacent rows. Each load and store takes in the rows after it, so
// the last are left; returns how many were done.
static ptrdiff_t pack_short_rows(syn_window target, syn_window source, ptrdiff_t rows) {
  const ptrdiff_t done = syn_max(rows - SYN_VECTOR, 0);
  for (const char *end = target.data + done * target.row_step; target.data != end;
       target.data += target.row_step, source.data += source.row_step)
    wasm_v128_store(target.data, wasm_v128_load(source.data));
  return done;
}

SYN_INLINE void copy_elements(syn_window target, syn_window source, ptrdiff_t rows, ptrdiff_t cols,
                              ptrdiff_t size) {
  const bool fills_squares = syn_min(rows, cols) * size >= SYN_VECTOR;
  const bool flips = target.row_step == size && source.col_step == size;
  // Otherwise the longer side makes the better inner loop when rows are too short to vectorise.
  if (fills_squares ? flips : cols < rows) {
    const ptrdiff_t old_rows = rows;
    target = syn_window_transposed(target);
    source = syn_window_transposed(source);
    rows = cols;
    cols = old_rows;
  }
  if (fills_squares && target.col_step == size && source.row_step == size && source.col_step)
    copy_transposed(target, source, rows, cols, size);
  else
    copy_strided(target, source, rows, cols, size);
}

void syn_copy_2d(syn_window target, syn_window source, ptrdiff_t rows, ptrdiff_t cols,
                 ptrdiff_t size) {
  if (!rows || !cols) return;
  if (cols == 1 && rows > 1) {
    target = syn_window_transposed(target);
    source = syn_window_transposed(source);
    cols = rows;
    rows = 1;
  }
  if (target.col_step == size && source.col_step == size) {
    ptrdiff_t bytes = cols * size;
    if (target.row_step == bytes && source.row_step == bytes) {
      bytes *= rows;
      rows = 1;
    }
    const bool packs = bytes < SYN_VECTOR && target.row_step == bytes && source.row_step >= bytes;
    for (ptrdiff_t row = packs ? pack_short_rows(target, source, rows) : 0; row < rows; row++)
      copy_run(target.data + row * target.row_step, source.data + row * source.row_step, bytes);
  } else if (size == 4) {
    ptrdiff_t row = 0, col = 0;
    if (target.col_step == 4 && (rows == 2 || rows == 3) && source.row_step == 4 &&
        source.col_step >= 8)
      col = split_channels(target, source, rows, cols);
    else if (target.col_step == 4 && (cols == 2 || cols == 3) && !source.col_step &&
             target.row_step == cols * 4)
      row = repeat_in_rows(target, source, rows);
    copy_elements(syn_window_at(target, row, col), syn_window_at(source, row, col), rows - row,
                  cols - col, 4);
  } else if (size == 8) {
    copy_elements(target, source, rows, cols, 8);
  } else if (size == 16) {
    copy_strided(target, source, rows, cols, 16);
  } else if (size == 2) {
    copy_elements(target, source, rows, cols, 2);
  } else {
    copy_elements(target, source, rows, cols, 1);
  }
}
