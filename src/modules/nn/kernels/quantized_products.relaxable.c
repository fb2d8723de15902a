#include "modules/nn/kernels/quantized.h"

#include "kernels/floats.h"
#include "kernels/gemm_loops.h"
#include "modules/nn/kernels/relaxable.h"

// The relaxed dot product of bytes is the same on all hosts only if one side is from 0 to 127.
// 4-bit codes are, and 8-bit ones use the dot product of 16-bit lanes.
#ifdef __wasm_relaxed_simd__
#define HAS_BYTE_DOT true
#define BYTE_DOT wasm_i16x8_relaxed_dot_i8x16_i7x16
#else
#define HAS_BYTE_DOT false
#define BYTE_DOT(a, b) ((void)(b), a)
#endif

SYN_INLINE void round_blocks(syn_input_block *rounded, ptrdiff_t step, const float *x,
                             ptrdiff_t blocks, float limit, bool as_bytes) {
  for (ptrdiff_t block = 0; block < blocks; block++, x += SYN_QUANT_BLOCK) {
    syn_input_block *to = rounded + block * step;
    // Compared as integers, NaN is the largest, and so reaches the result through the scale.
    v128_t top = wasm_i32x4_splat(0), total = top;
    SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_QUANT_BLOCK; i += 4) {
      top = wasm_i32x4_max(top, (v128_t)syn_abs_f32(syn_load(x + i)));
    }
    top = wasm_i32x4_max(top, (v128_t)syn_swap_pairs((syn_f32)top));
    top = wasm_i32x4_max(top, (v128_t)syn_swap_neighbours((syn_f32)top));
    top = wasm_i32x4_max(top, wasm_f32x4_splat(0x1p-100f));
    const syn_f32 inverse = limit / (syn_f32)top;
    to->scale = ((syn_f32)top)[0] / limit;
    // Adding this rounds, and leaves the integer in the low bits.
    const syn_f32 shifter = (syn_f32)syn_held(0x4b400000);
    for (ptrdiff_t i = 0; i < SYN_QUANT_BLOCK; i += 8) {
      const v128_t low =
          (v128_t)((syn_u32)(syn_load(x + i) * inverse + shifter) - (syn_u32)shifter);
      const v128_t high =
          (v128_t)((syn_u32)(syn_load(x + i + 4) * inverse + shifter) - (syn_u32)shifter);
      v128_t codes = wasm_i16x8_narrow_i32x4(low, high);
      if (as_bytes) {
        total = wasm_i16x8_add(total, codes);
        codes = wasm_i8x16_narrow_i16x8(codes, codes);
        codes = syn_zip_low(codes, codes, 2);
      }
      wasm_v128_store(to->pairs + i / 2, codes);
    }
    if (!as_bytes) continue;
    // Codes stand for 8 less than they are.
    total = wasm_i16x8_add(total, (v128_t)syn_swap_pairs((syn_f32)total));
    total = wasm_i16x8_add(total, (v128_t)syn_swap_neighbours((syn_f32)total));
    total = wasm_i16x8_add(total, wasm_i16x8_shuffle(total, total, 1, 0, 3, 2, 5, 4, 7, 6));
    wasm_v128_store32_lane(&to->start, wasm_i16x8_neg(wasm_i16x8_shl(total, 3)), 0);
  }
}

static void round_q8(syn_input_block *rounded, ptrdiff_t step, const float *x, ptrdiff_t blocks) {
  round_blocks(rounded, step, x, blocks, 32767, false);
}

static void round_q4(syn_input_block *rounded, ptrdiff_t step, const float *x, ptrdiff_t blocks) {
  round_blocks(rounded, step, x, blocks, 127, HAS_BYTE_DOT);
}

typedef v128_t token_sums[SYN_QUANT_TOKENS][2];

// `pair` is in the first token's block.
SYN_INLINE v128_t splat_pair(const uint32_t *pair, ptrdiff_t token) {
  return syn_splat_in_order((const char *)pair + token * (ptrdiff_t)sizeof(syn_input_block), 4);
}

SYN_INLINE void add_dots(token_sums sums, ptrdiff_t tokens, const uint32_t *pair, v128_t low,
                         v128_t high) {
  SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) {
    const v128_t x = splat_pair(pair, i);
    sums[i][0] = wasm_i32x4_add(sums[i][0], wasm_i32x4_dot_i16x8(x, low));
    sums[i][1] = wasm_i32x4_add(sums[i][1], wasm_i32x4_dot_i16x8(x, high));
  }
}

SYN_INLINE void sum_q8(token_sums sums, ptrdiff_t tokens, const syn_input_block *x,
                       const char *codes) {
  for (const uint32_t *pair = x->pairs; pair != x->pairs + 16; pair++, codes += SYN_VECTOR)
    add_dots(sums, tokens, pair, wasm_i16x8_load8x8(codes), wasm_i16x8_load8x8(codes + 8));
}

static void widen_q8(char *wide, const char *words, ptrdiff_t blocks) {
  const syn_widening widening = syn_start_widening();
  for (; blocks; blocks--) {
    syn_f32 scales[2];
    syn_widen_finite(widening, wasm_v128_load(words), scales);
    syn_store((float *)wide, scales[0]);
    syn_store((float *)wide + 4, scales[1]);
    SYN_UNROLL for (ptrdiff_t i = 2; i < 2 + SYN_QUANT_BLOCK; i++) {
      wasm_v128_store(wide + i * SYN_VECTOR, wasm_i16x8_load8x8(words + i * 8));
    }
    wide += SYN_WIDE_BLOCK_BYTES;
    words += syn_block_words(SYN_QUANT_Q8_0) * SYN_VECTOR;
  }
}

// Binaryen would reorder the unrolled loop until it spills, but it does not see the relaxed module.
SYN_INLINE void sum_wide(token_sums sums, ptrdiff_t tokens, const syn_input_block *x,
                         const char *codes) {
#ifdef __wasm_relaxed_simd__
  SYN_UNROLL
#endif
  for (const uint32_t *pair = x->pairs; pair != x->pairs + 16; pair++, codes += 2 * SYN_VECTOR) {
    const v128_t low = syn_load_in_order(codes), high = syn_load_in_order(codes + SYN_VECTOR);
    add_dots(sums, tokens, pair, low, high);
    SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) {
      SYN_PIN(sums[i][0]);
      SYN_PIN(sums[i][1]);
    }
  }
}

// A byte holds elements i and i + 16.
SYN_INLINE void sum_q4(token_sums sums, ptrdiff_t tokens, const syn_input_block *x,
                       const char *codes, v128_t signs) {
  for (const uint32_t *pair = x->pairs; pair != x->pairs + 8; pair++, codes += SYN_VECTOR) {
    const v128_t both = wasm_v128_xor(syn_load_in_order(codes), signs);
    const v128_t low = syn_zip_low(both, both, 1), high = syn_zip_high(both, both, 1);
    add_dots(sums, tokens, pair, wasm_i16x8_shr(wasm_i16x8_shl(low, 12), 12),
             wasm_i16x8_shr(wasm_i16x8_shl(high, 12), 12));
    add_dots(sums, tokens, pair + 8, wasm_i16x8_shr(low, 12), wasm_i16x8_shr(high, 12));
  }
}

// The sums wrap on the way, but end within 32 * 8 * 127, which 16 bits hold.
SYN_INLINE void sum_q4_bytes(token_sums sums, ptrdiff_t tokens, const syn_input_block *x,
                             const char *codes, v128_t nibble) {
  v128_t narrow[SYN_QUANT_TOKENS];
  SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) narrow[i] = splat_pair(&x->start, i);
  for (const uint32_t *pair = x->pairs; pair != x->pairs + 8; pair++, codes += SYN_VECTOR) {
    const v128_t both = syn_load_in_order(codes);
    const v128_t low = wasm_v128_and(both, nibble),
                 high = wasm_v128_and(wasm_u16x8_shr(both, 4), nibble);
    SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) {
      narrow[i] = wasm_i16x8_add(narrow[i], BYTE_DOT(splat_pair(pair, i), low));
      narrow[i] = wasm_i16x8_add(narrow[i], BYTE_DOT(splat_pair(pair + 8, i), high));
    }
  }
  SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) {
    sums[i][0] = wasm_i32x4_extend_low_i16x8(narrow[i]);
    sums[i][1] = wasm_i32x4_extend_high_i16x8(narrow[i]);
  }
}

SYN_INLINE void multiply_loop(const syn_quantized_run *run, syn_quant_format format,
                              ptrdiff_t tokens, bool is_wide) {
  const ptrdiff_t step = is_wide ? SYN_WIDE_BLOCK_BYTES : syn_block_words(format) * SYN_VECTOR;
  const syn_widening widening = syn_start_widening();
  const v128_t constant = syn_held(HAS_BYTE_DOT ? 0x0f0f0f0f : 0x88888888);
  const syn_input_block *x = run->inputs, *end = x + run->blocks * tokens;
  const ptrdiff_t sums_step = run->sums_step;
  float *totals = run->sums;
  for (const char *words = run->words; x != end; x += tokens, words += step) {
    token_sums sums;
    SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) sums[i][0] = sums[i][1] = wasm_i32x4_splat(0);
    if (is_wide)
      sum_wide(sums, tokens, x, words + 2 * SYN_VECTOR);
    else if (format == SYN_QUANT_Q8_0)
      sum_q8(sums, tokens, x, words + SYN_VECTOR);
    else if (HAS_BYTE_DOT)
      sum_q4_bytes(sums, tokens, x, words + SYN_VECTOR, constant);
    else
      sum_q4(sums, tokens, x, words + SYN_VECTOR, constant);
    syn_f32 scales[2];
    if (is_wide) {
      scales[0] = syn_load((const float *)words);
      scales[1] = syn_load((const float *)words + 4);
    } else {
      syn_widen_finite(widening, wasm_v128_load(words), scales);
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < tokens; i++) {
      const syn_f32 own = SYN_F32(x[i].scale);
      SYN_UNROLL for (ptrdiff_t j = 0; j < 2; j++) {
        float *total = totals + i * sums_step + 4 * j;
        const syn_f32 sum = (syn_f32)wasm_f32x4_convert_i32x4(sums[i][j]);
        syn_store(total, syn_multiply_add(sum, scales[j] * own, syn_load(total)));
      }
    }
  }
}

#define MULTIPLY(tokens)                                                                           \
  static void q8_##tokens(const syn_quantized_run *run) {                                          \
    multiply_loop(run, SYN_QUANT_Q8_0, tokens, false);                                             \
  }                                                                                                \
  static void q4_##tokens(const syn_quantized_run *run) {                                          \
    multiply_loop(run, SYN_QUANT_Q4_0, tokens, false);                                             \
  }
MULTIPLY(1)
MULTIPLY(2)
MULTIPLY(3)
MULTIPLY(4)

static void q8_wide(const syn_quantized_run *run) {
  multiply_loop(run, SYN_QUANT_Q8_0, SYN_QUANT_TOKENS, true);
}

const syn_quantized_kernels syn_quantized_products[2] = {
    [SYN_QUANT_Q8_0] = {round_q8, {q8_1, q8_2, q8_3, q8_4}, widen_q8, q8_wide},
    [SYN_QUANT_Q4_0] = {round_q4, {q4_1, q4_2, q4_3, q4_4}}};

syn_any_kernel *syn_relaxable_quantized_kernel(int index) {
  SYN_PICK(q8_1);
  SYN_PICK(q8_2);
  SYN_PICK(q8_3);
  SYN_PICK(q8_4);
  SYN_PICK(q8_wide);
  SYN_PICK(round_q4);
  SYN_PICK(q4_1);
  SYN_PICK(q4_2);
  SYN_PICK(q4_3);
  SYN_PICK(q4_4);
  return syn_relaxable_exp_kernel(index);
}
