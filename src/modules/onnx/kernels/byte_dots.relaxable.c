#include "modules/onnx/kernels/byte_dots.h"

#include "kernels/floats.h"
#include "kernels/gemm_loops.h"
#include "modules/onnx/kernels/relaxable.h"

#ifdef __wasm_relaxed_simd__
#define HAS_BYTE_DOT true
#define pair_sums wasm_i16x8_relaxed_dot_i8x16_i7x16
#define add_quads wasm_i32x4_relaxed_dot_i8x16_i7x16_add
#else
#define HAS_BYTE_DOT false

// These two do what x86 does, so that every build can test the kernels.
static v128_t pair_sums(v128_t codes, v128_t a) {
  const v128_t even = wasm_i16x8_mul(wasm_i16x8_shr(wasm_i16x8_shl(codes, 8), 8),
                                     wasm_u16x8_shr(wasm_i16x8_shl(a, 8), 8));
  return wasm_i16x8_add_sat(even, wasm_i16x8_mul(wasm_i16x8_shr(codes, 8), wasm_u16x8_shr(a, 8)));
}

static v128_t add_quads(v128_t codes, v128_t a, v128_t sums) {
  return wasm_i32x4_add(sums, wasm_i32x4_extadd_pairwise_i16x8(pair_sums(codes, a)));
}
#endif

static syn_byte_dot probe(void) {
  const v128_t codes = syn_zip_low(syn_held(0x7f7f7f7f), syn_held(0x80808080), 4);
  const v128_t a = syn_zip_low(syn_held(0xffffffff), syn_held(0x80808080), 4);
  const v128_t quads = add_quads(codes, a, syn_held(0));
  const int32_t most = wasm_i32x4_extract_lane(quads, 0), least = wasm_i32x4_extract_lane(quads, 1);
  if (!HAS_BYTE_DOT) return SYN_BYTE_DOT_NONE;
  if (most == 4 * 127 * -1 && least == 4 * -128 * -128) return SYN_BYTE_DOT_SIGNED;
  if (least != 4 * -128 * 128) return SYN_BYTE_DOT_NONE;
  if (most == 4 * 127 * 255) return SYN_BYTE_DOT_UNSIGNED;
  const bool saturates =
      most == 2 * INT16_MAX && wasm_i16x8_extract_lane(pair_sums(codes, a), 0) == INT16_MAX;
  return saturates ? SYN_BYTE_DOT_SATURATING : SYN_BYTE_DOT_NONE;
}

// CHUNKS is SPANS of the shortest length, with no inner loop.
typedef enum method { WORDS, BYTES, SPANS, CHUNKS } method;
typedef v128_t tile[SYN_BYTE_ROWS][2];

#define EACH_SUM(i, j)                                                                             \
  SYN_UNROLL for (ptrdiff_t i = 0; i < rows; i++) SYN_UNROLL for (ptrdiff_t j = 0; j < 2; j++)

SYN_INLINE v128_t add_products(method how, v128_t codes, v128_t a, v128_t sums) {
  if (how == WORDS) return wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(codes, a));
  return how == BYTES ? add_quads(codes, a, sums) : wasm_i16x8_add(sums, pair_sums(codes, a));
}

SYN_INLINE void add_step(method how, tile sums, ptrdiff_t rows, const char *const *a,
                         const char *panel, ptrdiff_t step) {
  const v128_t codes[2] = {syn_load_in_order(panel + step * SYN_BYTE_STEP),
                           syn_load_in_order(panel + step * SYN_BYTE_STEP + SYN_VECTOR)};
  SYN_UNROLL for (ptrdiff_t i = 0; i < rows; i++) {
    const v128_t four = syn_splat_in_order(a[i] + 4 * step, 4);
    SYN_UNROLL for (ptrdiff_t j = 0; j < 2; j++) {
      sums[i][j] = add_products(how, codes[j], four, sums[i][j]);
      SYN_PIN(sums[i][j]);
    }
  }
}

// Binaryen would reorder an unrolled loop until it spills, but it does not see the relaxed module.
SYN_INLINE void add_steps(method how, tile sums, ptrdiff_t rows, const char *a, ptrdiff_t row_step,
                          const char *panel, const char *end) {
  const ptrdiff_t steps = HAS_BYTE_DOT ? SYN_BYTE_CHUNK / 4 : 1;
  do {
    const char *const each[] = {a, a + (rows > 1) * row_step, a + (rows > 2) * 2 * row_step,
                                a + (rows > 3) * 3 * row_step};
    SYN_UNROLL for (ptrdiff_t step = 0; step < steps; step++)
        add_step(how, sums, rows, each, panel, step);
    a += 4 * steps;
    panel += steps * SYN_BYTE_STEP;
  } while (!(how == CHUNKS && HAS_BYTE_DOT) && panel != end);
}

SYN_INLINE void multiply_tile(method how, const syn_byte_run *run, ptrdiff_t row, ptrdiff_t rows) {
  const ptrdiff_t row_step = run->row_step, span = how == CHUNKS ? SYN_BYTE_CHUNK : run->span;
  const char *a = run->a + row * row_step, *panel = run->panel;
  const char *end = panel + run->bytes * SYN_BYTE_COLS;
  int32_t *totals = run->sums + row * SYN_BYTE_COLS;
  tile sums;
  if (how == WORDS || how == BYTES) {
    EACH_SUM(i, j) sums[i][j] = wasm_v128_load(totals + 8 * i + 4 * j);
    add_steps(how, sums, rows, a, row_step, panel, end);
    EACH_SUM(i, j) wasm_v128_store(totals + 8 * i + 4 * j, sums[i][j]);
    return;
  }
  const v128_t ones = syn_held(0x00010001);
  for (const char *starts = run->starts;; starts += SYN_BYTE_STEP, a += span) {
    const char *stop =
        panel + (how == CHUNKS ? span * SYN_BYTE_COLS : syn_min(span * SYN_BYTE_COLS, end - panel));
    const v128_t first[] = {syn_load_in_order(starts), syn_load_in_order(starts + SYN_VECTOR)};
    EACH_SUM(i, j) sums[i][j] = first[j];
    add_steps(how, sums, rows, a, row_step, panel, stop);
    EACH_SUM(i, j) {
      int32_t *total = totals + 8 * i + 4 * j;
      wasm_v128_store(total, add_products(WORDS, sums[i][j], ones, wasm_v128_load(total)));
    }
    if (stop == end) break;
    panel = stop;
  }
}

SYN_INLINE void multiply(method how, const syn_byte_run *run) {
  ptrdiff_t row = 0;
  for (; row + SYN_BYTE_ROWS <= run->rows; row += SYN_BYTE_ROWS)
    multiply_tile(how, run, row, SYN_BYTE_ROWS);
  for (; row < run->rows; row++) multiply_tile(how, run, row, 1);
}

static void words(const syn_byte_run *run) { multiply(WORDS, run); }
static void bytes(const syn_byte_run *run) { multiply(BYTES, run); }

// A span's sums start at -128 times its codes. They may wrap on the way, but end within 16 bits.
static void spans(const syn_byte_run *run) {
  const v128_t middle = syn_held(0x80808080);
  const char *panel = run->panel, *end = panel + run->bytes * SYN_BYTE_COLS;
  for (char *starts = run->starts; panel != end; starts += SYN_BYTE_STEP) {
    const char *stop = panel + syn_min(run->span * SYN_BYTE_COLS, end - panel);
    v128_t low = wasm_i32x4_splat(0), high = low;
    for (; panel != stop; panel += SYN_BYTE_STEP) {
      low = wasm_i16x8_sub(low, pair_sums(wasm_v128_load(panel), middle));
      high = wasm_i16x8_sub(high, pair_sums(wasm_v128_load(panel + SYN_VECTOR), middle));
    }
    wasm_v128_store(starts, low);
    wasm_v128_store(starts + SYN_VECTOR, high);
  }
  if (run->span == SYN_BYTE_CHUNK)
    multiply(CHUNKS, run);
  else
    multiply(SPANS, run);
}

const syn_byte_kernel_set syn_byte_kernels = {probe, words, bytes, spans};

syn_any_kernel *syn_onnx_relaxable_kernel(int index) {
  SYN_PICK(probe);
  SYN_PICK(words);
  SYN_PICK(bytes);
  SYN_PICK(spans);
  return NULL;
}
