// Rounds as GGUF's reference does, so that the bytes are the same.
#include "modules/nn/kernels/quantized.h"

#include "base/half.h"
#include "kernels/floats.h"

// The first of the elements of the largest size. NaN counts as largest.
static float extreme_of(const float *x) {
  v128_t top = wasm_i32x4_splat(0);
  for (ptrdiff_t i = 0; i < SYN_QUANT_BLOCK; i += 4)
    top = wasm_i32x4_max(top, (v128_t)syn_abs_f32(syn_load(x + i)));
  top = wasm_i32x4_max(top, (v128_t)syn_swap_pairs((syn_f32)top));
  top = wasm_i32x4_max(top, (v128_t)syn_swap_neighbours((syn_f32)top));
  uint32_t places = 0;
  for (ptrdiff_t i = 0; i < SYN_QUANT_BLOCK; i += 4)
    places |= (uint32_t)wasm_i32x4_bitmask(wasm_i32x4_eq(top, (v128_t)syn_abs_f32(syn_load(x + i))))
              << i;
  return x[__builtin_ctz(places)];
}

// Sixteen codes, a byte each.
static v128_t encode(bool is_q8, const float *x, float inverse) {
  v128_t codes[4];
  for (ptrdiff_t i = 0; i < 4; i++) {
    const syn_f32 scaled = syn_load(x + 4 * i) * inverse;
    // The float below a half makes ties round away from zero, and nothing else change.
    const syn_f32 nudge =
        is_q8 ? SYN_XOR(SYN_F32(0.49999997f), SYN_XOR(scaled, syn_abs_f32(scaled))) : SYN_F32(8.5f);
    codes[i] = wasm_i32x4_trunc_sat_f32x4((v128_t)(scaled + nudge));
  }
  const v128_t bytes = wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(codes[0], codes[1]),
                                               wasm_i16x8_narrow_i32x4(codes[2], codes[3]));
  return is_q8 ? bytes : wasm_u8x16_min(bytes, wasm_u8x16_splat(15));
}

void syn_encode_blocks(syn_quant_format format, uint16_t *words, const float *x, ptrdiff_t blocks) {
  const bool is_q8 = format == SYN_QUANT_Q8_0;
  for (; blocks; blocks--, x += SYN_QUANT_BLOCK, words += syn_block_words(format)) {
    const float extreme = extreme_of(x);
    const float scale = is_q8 ? __builtin_fabsf(extreme) / 127 : extreme / -8;
    const float inverse = __builtin_fabsf(scale) >= 0x1p-127f ? 1 / scale : 0;
    words[0] = wasm_u16x8_extract_lane(syn_f32_to_f16(wasm_f32x4_splat(scale)), 0);
    const v128_t first = encode(is_q8, x, inverse), second = encode(is_q8, x + 16, inverse);
    wasm_v128_store(words + 1, is_q8 ? first : wasm_v128_or(first, wasm_i16x8_shl(second, 4)));
    if (is_q8) wasm_v128_store(words + 9, second);
  }
}

void syn_decode_blocks(syn_quant_format format, float *x, const uint16_t *words, ptrdiff_t blocks) {
  for (; blocks; blocks--, words += syn_block_words(format)) {
    const syn_f32 scale = (syn_f32)syn_f16_to_f32(wasm_u32x4_splat(words[0]));
    for (uint32_t half = 0; half < 2; half++) {
      v128_t codes = wasm_v128_load(words + 1 + (format == SYN_QUANT_Q8_0 ? 8 * half : 0));
      if (format == SYN_QUANT_Q4_0)
        codes = wasm_i8x16_sub(wasm_v128_and(wasm_u16x8_shr(codes, 4 * half), wasm_u8x16_splat(15)),
                               wasm_u8x16_splat(8));
      for (int i = 0; i < 4; i++, x += 4, codes = wasm_i32x4_shuffle(codes, codes, 1, 2, 3, 0)) {
        const v128_t wide = wasm_i32x4_extend_low_i16x8(wasm_i16x8_extend_low_i8x16(codes));
        syn_store(x, (syn_f32)wasm_f32x4_convert_i32x4(wide) * scale);
      }
    }
  }
}
