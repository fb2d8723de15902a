#include "kernels/reduce_loops.h"

#define ONES_4 UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX
const uint64_t syn_tail_masks[32] = {[16] = ONES_4, ONES_4, ONES_4, ONES_4};

#define ZERO .identity = wasm_i32x4_splat(0)

SYN_REDUCE_KERNELS(sum_f32, 4, 4, wasm_v128_load(p), wasm_f32x4_add(a, b), ZERO)
SYN_REDUCE_KERNELS(sum_f64, 8, 8, wasm_v128_load(p), wasm_f64x2_add(a, b), ZERO)
SYN_REDUCE_KERNELS(sum_64, 8, 8, wasm_v128_load(p), wasm_i64x2_add(a, b), ZERO)

// Adds the columns in order, as the fold does.
SYN_INLINE void sum_short_rows(const syn_reduce_run *run, ptrdiff_t cols) {
  const ptrdiff_t step = run->row_step;
  const char *in = run->in;
  for (char *out = run->out, *end = out + run->rows * 4; out != end;
       out += SYN_VECTOR, in += 4 * step) {
    v128_t rows[4], total;
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) rows[i] = wasm_v128_load(in + i * step);
    const v128_t low[] = {syn_zip_low(rows[0], rows[1], 4), syn_zip_low(rows[2], rows[3], 4)};
    const v128_t high[] = {syn_zip_high(rows[0], rows[1], 4), syn_zip_high(rows[2], rows[3], 4)};
    total = wasm_f32x4_add(syn_zip_low(low[0], low[1], 8), syn_zip_high(low[0], low[1], 8));
    if (cols > 2) total = wasm_f32x4_add(total, syn_zip_low(high[0], high[1], 8));
    if (cols > 3) total = wasm_f32x4_add(total, syn_zip_high(high[0], high[1], 8));
    wasm_v128_store(out, total);
  }
}

static void sum_f32_short_line(const syn_reduce_run *run) {
  if (run->cols == 2)
    sum_short_rows(run, 2);
  else if (run->cols == 3)
    sum_short_rows(run, 3);
  else
    sum_short_rows(run, 4);
}

static const syn_reducer sum_f32 = {SYN_FP32, SYN_FP32, sum_f32_line,      sum_f32_fold,
                                    &sum_f32, true,     sum_f32_short_line};
SYN_REDUCER(sum_f64, SYN_FP64, SYN_FP64, sum_f64, true)
SYN_REDUCER(sum_64, SYN_INT64, SYN_INT64, sum_64, false)

SYN_INLINE v128_t widened(const char *p, v128_t center) {
  (void)center;
  return wasm_i64x2_load32x2(p);
}

static void sum_i32_fold(const syn_reduce_run *run) {
  syn_fold_loop(run, (syn_reduce_recipe){4, 8, widened, sum_64_combine});
}

SYN_VECTOR_FN(add_32, wasm_i32x4_add(a, b))

// Stays in 32-bit lanes: the sum of the high halves is exact, and with it the wrapped sum of the
// whole values gives the sum of the low ones.
static void sum_i32_line(const syn_reduce_run *run) {
  const ptrdiff_t cols = run->cols, whole = (cols - 1) & -SYN_BLOCK;
  const char *mask = (const char *)syn_tail_masks + 128 - (whole + SYN_BLOCK - cols) * 4;
  for (ptrdiff_t row = 0; row < run->rows; row++) {
    const char *in = run->in + row * run->row_step, *end = in + whole * 4;
    // Four of each, as LLVM would turn a tree of integer sums into one slow chain.
    v128_t wholes[4], halves[4];
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) {
      wholes[i] = wasm_v128_and(wasm_v128_load(in + (cols - SYN_BLOCK) * 4 + i * SYN_VECTOR),
                                wasm_v128_load(mask + i * SYN_VECTOR));
      halves[i] = wasm_i32x4_shr(wholes[i], 16);
    }
    for (; in != end; in += 4 * SYN_VECTOR) {
      SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) {
        const v128_t x = wasm_v128_load(in + i * SYN_VECTOR);
        wholes[i] = wasm_i32x4_add(wholes[i], x);
        halves[i] = wasm_i32x4_add(halves[i], wasm_i32x4_shr(x, 16));
      }
    }
    const syn_reduce_recipe by_adding = {.size = 4, .combine = add_32};
    const v128_t wrapped = syn_combine_vectors(wholes, by_adding),
                 high = syn_combine_vectors(halves, by_adding);
    const v128_t low = wasm_i32x4_sub(wrapped, wasm_i32x4_shl(high, 16));
    const v128_t highs =
        wasm_i64x2_add(wasm_i64x2_extend_low_i32x4(high), wasm_i64x2_extend_high_i32x4(high));
    const v128_t lows =
        wasm_i64x2_add(wasm_u64x2_extend_low_u32x4(low), wasm_u64x2_extend_high_u32x4(low));
    const v128_t total = wasm_i64x2_add(wasm_i64x2_shl(highs, 16), lows);
    syn_store_first(run->out + row * 8, wasm_i64x2_add(total, syn_high_half(total)), 8);
  }
}

SYN_REDUCER(sum_i32, SYN_INT32, SYN_INT64, sum_64, false)

// Bytes add up in narrower lanes first: 32 bits along a line, and 16 down a fold's few rows.
SYN_INLINE v128_t add_bytes(v128_t total, v128_t bytes, bool is_signed) {
  const v128_t pairs =
      is_signed ? wasm_i16x8_extadd_pairwise_i8x16(bytes) : wasm_u16x8_extadd_pairwise_u8x16(bytes);
  return wasm_i32x4_add(total, wasm_i32x4_extadd_pairwise_i16x8(pairs));
}

SYN_INLINE void sum_bytes_line(const syn_reduce_run *run, bool is_signed) {
  const ptrdiff_t cols = run->cols, whole = (cols - 1) & -SYN_BLOCK;
  const v128_t mask =
      wasm_v128_load((const char *)syn_tail_masks + 128 - (whole + SYN_BLOCK - cols));
  for (ptrdiff_t row = 0; row < run->rows; row++) {
    const char *in = run->in + row * run->row_step, *end = in + whole;
    const v128_t tail = wasm_v128_and(wasm_v128_load(in + cols - SYN_BLOCK), mask);
    v128_t total = add_bytes(wasm_i32x4_splat(0), tail, is_signed);
    for (; in != end; in += SYN_BLOCK) total = add_bytes(total, wasm_v128_load(in), is_signed);
    total = wasm_i32x4_add(total, syn_high_half(total));
    ((int64_t *)run->out)[row] =
        wasm_i32x4_extract_lane(total, 0) + wasm_i32x4_extract_lane(total, 1);
  }
}

SYN_INLINE void sum_bytes_fold(const syn_reduce_run *run, bool is_signed) {
  const ptrdiff_t rows = run->rows, cols = run->cols, row_step = run->row_step;
  for (ptrdiff_t next = 0; next < cols; next += SYN_BLOCK) {
    const ptrdiff_t col = syn_min(next, cols - SYN_BLOCK);
    v128_t totals[2] = {wasm_i16x8_splat(0), wasm_i16x8_splat(0)};
    for (ptrdiff_t row = 0, at = col; row < rows; row++, at += row_step) {
      SYN_UNROLL for (ptrdiff_t i = 0; i < 2; i++) {
        const char *half = run->in + at + 8 * i;
        totals[i] = wasm_i16x8_add(totals[i],
                                   is_signed ? wasm_i16x8_load8x8(half) : wasm_u16x8_load8x8(half));
      }
    }
    char *out = run->out + col * 8;
    SYN_UNROLL for (ptrdiff_t i = 0; i < 4; i++) {
      const v128_t words = i % 2 ? wasm_i32x4_extend_high_i16x8(totals[i / 2])
                                 : wasm_i32x4_extend_low_i16x8(totals[i / 2]);
      wasm_v128_store(out + 2 * i * SYN_VECTOR, wasm_i64x2_extend_low_i32x4(words));
      wasm_v128_store(out + (2 * i + 1) * SYN_VECTOR, wasm_i64x2_extend_high_i32x4(words));
    }
  }
}

static void sum_i8_line(const syn_reduce_run *run) { sum_bytes_line(run, true); }
static void sum_u8_line(const syn_reduce_run *run) { sum_bytes_line(run, false); }
static void sum_i8_fold(const syn_reduce_run *run) { sum_bytes_fold(run, true); }
static void sum_u8_fold(const syn_reduce_run *run) { sum_bytes_fold(run, false); }
SYN_REDUCER(sum_i8, SYN_INT8, SYN_INT64, sum_64, false)
SYN_REDUCER(sum_u8, SYN_UINT8, SYN_INT64, sum_64, false)

syn_reducer_table syn_sum_reducers = {
    SYN_FLOATS(&sum),       [SYN_INT8] = &sum_i8,    [SYN_UINT8] = &sum_u8,
    [SYN_INT16] = &sum_i32, [SYN_UINT16] = &sum_i32, [SYN_INT32] = &sum_i32,
    [SYN_UINT32] = &sum_64, [SYN_INT64] = &sum_64,   [SYN_UINT64] = &sum_64,
};

SYN_VECTOR_FN(squared_f32, wasm_f32x4_mul(wasm_f32x4_sub(a, b), wasm_f32x4_sub(a, b)))
SYN_VECTOR_FN(squared_f64, wasm_f64x2_mul(wasm_f64x2_sub(a, b), wasm_f64x2_sub(a, b)))
SYN_REDUCE_KERNELS(spread_f32, 4, 4, squared_f32(wasm_v128_load(p), center), wasm_f32x4_add(a, b),
                   ZERO, .is_centered = true)
SYN_REDUCE_KERNELS(spread_f64, 8, 8, squared_f64(wasm_v128_load(p), center), wasm_f64x2_add(a, b),
                   ZERO, .is_centered = true)
SYN_REDUCER(spread_f32, SYN_FP32, SYN_FP32, sum_f32, true)
SYN_REDUCER(spread_f64, SYN_FP64, SYN_FP64, sum_f64, true)
syn_reducer_table syn_spread_reducers = {SYN_FLOATS(&spread)};

SYN_REDUCE_KERNELS(offset_f64, 8, 8, wasm_f64x2_sub(wasm_v128_load(p), center),
                   wasm_f64x2_add(a, b), ZERO, .is_centered = true)
const syn_reducer syn_offset_reducer = {SYN_FP64,        SYN_FP64, offset_f64_line,
                                        offset_f64_fold, &sum_f64, true};

SYN_REDUCE_KERNELS(prod_f32, 4, 4, wasm_v128_load(p), wasm_f32x4_mul(a, b),
                   .identity = wasm_f32x4_splat(1))
SYN_REDUCE_KERNELS(prod_f64, 8, 8, wasm_v128_load(p), wasm_f64x2_mul(a, b),
                   .identity = wasm_f64x2_splat(1))
SYN_REDUCE_KERNELS(prod_64, 8, 8, wasm_v128_load(p), wasm_i64x2_mul(a, b),
                   .identity = wasm_i64x2_splat(1))
SYN_REDUCER(prod_f32, SYN_FP32, SYN_FP32, prod_f32, false)
SYN_REDUCER(prod_f64, SYN_FP64, SYN_FP64, prod_f64, false)
SYN_REDUCER(prod_64, SYN_INT64, SYN_INT64, prod_64, false)
syn_reducer_table syn_prod_reducers = {
    SYN_FLOATS(&prod),       [SYN_INT8] = &prod_64,   [SYN_UINT8] = &prod_64,
    [SYN_INT16] = &prod_64,  [SYN_UINT16] = &prod_64, [SYN_INT32] = &prod_64,
    [SYN_UINT32] = &prod_64, [SYN_INT64] = &prod_64,  [SYN_UINT64] = &prod_64,
};
