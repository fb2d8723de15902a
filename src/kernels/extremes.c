#include "kernels/lanes.h"
#include "kernels/reduce_loops.h"

#define EXTREME(name, dtype, size, combination)                                                    \
  SYN_REDUCE_KERNELS(name, size, size, wasm_v128_load(p), combination, .is_idempotent = true)      \
  SYN_REDUCER(name, dtype, dtype, name, false)

SYN_VECTOR_FN(add_4, wasm_f32x4_add(a, b))
SYN_VECTOR_FN(add_8, wasm_f64x2_add(a, b))

// Keeping a NaN takes two more steps for each vector, where finding one by a sum takes one.
#define FLOAT_EXTREME(name, dtype, bytes, combination, without_nan)                                \
  SYN_REDUCE_KERNELS(name, bytes, bytes, wasm_v128_load(p), combination, .is_idempotent = true)    \
  SYN_VECTOR_FN(name##_hasty, without_nan)                                                         \
  static void name##_hasty_line(const syn_reduce_run *run) {                                       \
    syn_idempotent_line_loop(run, (syn_reduce_recipe){.size = (bytes),                             \
                                                      .combine = name##_hasty,                     \
                                                      .add = add_##bytes,                          \
                                                      .careful = name##_line});                    \
  }                                                                                                \
  static const syn_reducer name = {dtype, dtype, name##_hasty_line, name##_fold, &(name), false};

EXTREME(max_i8, SYN_INT8, 1, wasm_i8x16_max(a, b))
EXTREME(max_u8, SYN_UINT8, 1, wasm_u8x16_max(a, b))
EXTREME(max_i16, SYN_INT16, 2, wasm_i16x8_max(a, b))
EXTREME(max_u16, SYN_UINT16, 2, wasm_u16x8_max(a, b))
EXTREME(max_i32, SYN_INT32, 4, wasm_i32x4_max(a, b))
EXTREME(max_u32, SYN_UINT32, 4, wasm_u32x4_max(a, b))
EXTREME(max_i64, SYN_INT64, 8, syn_max_i64(a, b))
EXTREME(max_u64, SYN_UINT64, 8, syn_max_u64(a, b))
FLOAT_EXTREME(max_f32, SYN_FP32, 4, syn_max_f32(a, b), wasm_f32x4_pmax(a, b))
FLOAT_EXTREME(max_f64, SYN_FP64, 8, syn_max_f64(a, b), wasm_f64x2_pmax(a, b))
syn_reducer_table syn_max_reducers = {SYN_SIGNED(&max), SYN_UNSIGNED(&max), SYN_FLOATS(&max)};

EXTREME(min_i8, SYN_INT8, 1, wasm_i8x16_min(a, b))
EXTREME(min_u8, SYN_UINT8, 1, wasm_u8x16_min(a, b))
EXTREME(min_i16, SYN_INT16, 2, wasm_i16x8_min(a, b))
EXTREME(min_u16, SYN_UINT16, 2, wasm_u16x8_min(a, b))
EXTREME(min_i32, SYN_INT32, 4, wasm_i32x4_min(a, b))
EXTREME(min_u32, SYN_UINT32, 4, wasm_u32x4_min(a, b))
EXTREME(min_i64, SYN_INT64, 8, syn_min_i64(a, b))
EXTREME(min_u64, SYN_UINT64, 8, syn_min_u64(a, b))
FLOAT_EXTREME(min_f32, SYN_FP32, 4, syn_min_f32(a, b), wasm_f32x4_pmin(a, b))
FLOAT_EXTREME(min_f64, SYN_FP64, 8, syn_min_f64(a, b), wasm_f64x2_pmin(a, b))
syn_reducer_table syn_min_reducers = {SYN_SIGNED(&min), SYN_UNSIGNED(&min), SYN_FLOATS(&min)};

const syn_reducer syn_any_reducer = {SYN_BOOL,    SYN_BOOL,         max_u8_line,
                                     max_u8_fold, &syn_any_reducer, false};
const syn_reducer syn_all_reducer = {SYN_BOOL,    SYN_BOOL,         min_u8_line,
                                     min_u8_fold, &syn_all_reducer, false};

// One byte of all ones for each of a block's elements that matches its center.
SYN_INLINE v128_t match_block(const char *in, const v128_t *centers, ptrdiff_t size,
                              syn_vector_fn *matches) {
  v128_t masks[8];
  SYN_UNROLL for (ptrdiff_t i = 0; i < size; i++) {
    masks[i] = matches(wasm_v128_load(in + i * SYN_VECTOR), centers[i]);
  }
  return syn_narrow_masks(masks, size);
}

SYN_INLINE void locate_line(const syn_reduce_run *run, ptrdiff_t size, syn_vector_fn *matches) {
  const ptrdiff_t cols = run->cols;
  for (ptrdiff_t row = 0; row < run->rows; row++) {
    const char *in = run->in + row * run->row_step;
    v128_t centers[8];
    SYN_UNROLL for (ptrdiff_t i = 0; i < size; i++) {
      centers[i] = syn_load_splat(run->center + row * size, size);
    }
    int32_t found = INT32_MAX;
    for (ptrdiff_t next = 0; next < cols; next += SYN_BLOCK) {
      const ptrdiff_t col = syn_min(next, cols - SYN_BLOCK);
      const unsigned hits =
          wasm_i8x16_bitmask(match_block(in + col * size, centers, size, matches));
      if (hits) {
        found = run->first + (int32_t)col + __builtin_ctz(hits);
        break;
      }
    }
    ((int32_t *)run->out)[row] = found;
  }
}

// Turns 16 row numbers, of which -1 means none, into indices.
static void store_indices(char *out, v128_t rows, int32_t first) {
  for (ptrdiff_t i = 0; i < 4; i++) {
    const v128_t row = wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(rows));
    const v128_t none = wasm_i32x4_shr(row, 31);
    const v128_t index = wasm_i32x4_add(row, wasm_i32x4_splat(first));
    wasm_v128_store(out + i * SYN_VECTOR,
                    wasm_v128_bitselect(wasm_i32x4_splat(INT32_MAX), index, none));
    rows = wasm_i32x4_shuffle(rows, rows, 1, 2, 3, 0);
  }
}

SYN_INLINE void locate_fold(const syn_reduce_run *run, ptrdiff_t size, syn_vector_fn *matches) {
  const ptrdiff_t rows = run->rows, cols = run->cols, row_step = run->row_step;
  for (ptrdiff_t next = 0; next < cols; next += SYN_BLOCK) {
    const ptrdiff_t col = syn_min(next, cols - SYN_BLOCK);
    v128_t centers[8], found = wasm_i8x16_splat(-1), row_number = wasm_i8x16_splat(0);
    SYN_UNROLL for (ptrdiff_t i = 0; i < size; i++) {
      centers[i] = wasm_v128_load(run->center + col * size + i * SYN_VECTOR);
    }
    const char *in = run->in + col * size;
    for (ptrdiff_t row = 0, at = 0; row < rows; row++, at += row_step) {
      const v128_t misses = wasm_v128_not(match_block(in + at, centers, size, matches));
      found = wasm_u8x16_min(found, wasm_v128_or(row_number, misses));
      row_number = wasm_i8x16_add(row_number, wasm_i8x16_splat(1));
    }
    store_indices(run->out + col * 4, found, run->first);
  }
}

#define LOCATE(name, dtype, size, test)                                                            \
  SYN_VECTOR_FN(name##_matches, test)                                                              \
  static void name##_line(const syn_reduce_run *run) { locate_line(run, size, name##_matches); }   \
  static void name##_fold(const syn_reduce_run *run) { locate_fold(run, size, name##_matches); }   \
  SYN_REDUCER(name, dtype, SYN_INT32, min_i32, false)

LOCATE(locate_8, SYN_INT8, 1, wasm_i8x16_eq(a, b))
LOCATE(locate_16, SYN_INT16, 2, wasm_i16x8_eq(a, b))
LOCATE(locate_32, SYN_INT32, 4, wasm_i32x4_eq(a, b))
LOCATE(locate_64, SYN_INT64, 8, wasm_i64x2_eq(a, b))
LOCATE(locate_f32, SYN_FP32, 4, wasm_v128_or(wasm_f32x4_eq(a, b), wasm_f32x4_ne(a, a)))
LOCATE(locate_f64, SYN_FP64, 8, wasm_v128_or(wasm_f64x2_eq(a, b), wasm_f64x2_ne(a, a)))
syn_reducer_table syn_locate_reducers = {SYN_ANY_SIGN(&locate), SYN_FLOATS(&locate)};
