#include "modules/onnx/kernels/coded.h"

#include "kernels/floats.h"

// The even 16-bit lanes of two vectors, and then the odd ones.
SYN_INLINE void unzip(v128_t *a, v128_t *b) {
  const v128_t even = wasm_i16x8_shuffle(*a, *b, 0, 2, 4, 6, 8, 10, 12, 14);
  *b = wasm_i16x8_shuffle(*a, *b, 1, 3, 5, 7, 9, 11, 13, 15);
  *a = even;
}

static void round_segment(syn_input_segment *to, const float *x, ptrdiff_t bits) {
  // Compared as integers, NaN is the largest, and so reaches the result through the scale.
  v128_t top = wasm_f32x4_splat(0x1p-100f), sum = wasm_i32x4_splat(0), steps[4];
  for (ptrdiff_t i = 0; i < SYN_SEGMENT; i += 4)
    top = wasm_i32x4_max(top, (v128_t)syn_abs_f32(syn_load(x + i)));
  top = wasm_i32x4_max(top, (v128_t)syn_swap_pairs((syn_f32)top));
  top = wasm_i32x4_max(top, (v128_t)syn_swap_neighbours((syn_f32)top));
  const syn_f32 inverse = (float)INT16_MAX / (syn_f32)top;
  // Adding this rounds, and leaves the integer in the low bits.
  const syn_f32 shifter = SYN_F32(0x1.8p23f);
  SYN_FOUR(i) {
    const syn_u32 low = (syn_u32)(syn_load(x + 8 * i) * inverse + shifter) - (syn_u32)shifter;
    const syn_u32 high = (syn_u32)(syn_load(x + 8 * i + 4) * inverse + shifter) - (syn_u32)shifter;
    steps[i] = wasm_i16x8_narrow_i32x4((v128_t)low, (v128_t)high);
    sum = wasm_i32x4_add(sum, wasm_i32x4_extadd_pairwise_i16x8(steps[i]));
  }
  unzip(steps, steps + 1);
  unzip(steps + 2, steps + 3);
  if (bits == 4) {
    unzip(steps, steps + 2);
    unzip(steps + 1, steps + 3);
  }
  SYN_FOUR(i) wasm_v128_store(to->steps + 8 * i, steps[i]);
  to->scale = ((syn_f32)top)[0] / INT16_MAX;
  to->quarter_of_sum = syn_lane_sum((syn_f32)wasm_f32x4_convert_i32x4(sum))[0] / 4 * to->scale;
}

void syn_round_segments(syn_input_segment *rounded, ptrdiff_t segments, const float *x,
                        ptrdiff_t length, ptrdiff_t bits) {
  for (ptrdiff_t i = 0; i < segments; i++) {
    const ptrdiff_t left = length - i * SYN_SEGMENT;
    if (left >= SYN_SEGMENT) {
      round_segment(rounded + i, x + i * SYN_SEGMENT, bits);
      continue;
    }
    float padded[SYN_SEGMENT] = {0};
    if (left > 0) syn_copy_bytes(padded, x + i * SYN_SEGMENT, left * 4);
    round_segment(rounded + i, padded, bits);
  }
}

SYN_INLINE syn_f32 dot_segment(const syn_input_segment *x, const char *codes, v128_t mask,
                               ptrdiff_t bits) {
  const ptrdiff_t in_lane = 16 / bits;
  v128_t sum = wasm_i32x4_splat(0);
  SYN_FOUR(i) {
    const ptrdiff_t place = i % in_lane;
    v128_t part =
        wasm_u16x8_shr(wasm_v128_load(codes + i / in_lane * SYN_VECTOR), (uint32_t)(place * bits));
    if (place < in_lane - 1) part = wasm_v128_and(part, mask);
    sum = wasm_i32x4_add(sum, wasm_i32x4_dot_i16x8(part, wasm_v128_load(x->steps + 8 * i)));
  }
  return (syn_f32)wasm_f32x4_convert_i32x4(sum) * SYN_F32(x->scale);
}

SYN_INLINE float dot_row(const syn_input_segment *x, const syn_coded_matrix *weight, ptrdiff_t row,
                         v128_t mask, ptrdiff_t bits, ptrdiff_t segments) {
  const char *codes = syn_window_at(weight->codes, row, 0).data;
  const syn_window scales = syn_window_at(weight->scales, row, 0);
  const syn_window zeros = syn_window_at(weight->zeros, row, 0);
  syn_f32 total = SYN_F32(0);
  for (ptrdiff_t block = 0; block < weight->blocks; block++) {
    const syn_f32 zero = (syn_f32)wasm_v128_load32_splat(syn_window_at(zeros, 0, block).data);
    syn_f32 sum = SYN_F32(-0.0f);
    for (ptrdiff_t i = 0; i < segments; i++, x++, codes += SYN_SEGMENT * bits / 8)
      sum += dot_segment(x, codes, mask, bits) - zero * SYN_F32(x->quarter_of_sum);
    total += sum * (syn_f32)wasm_v128_load32_splat(syn_window_at(scales, 0, block).data);
  }
  return syn_lane_sum(total)[0];
}

void syn_dot_coded_rows(float *out, const syn_input_segment *x, const syn_coded_matrix *weight,
                        ptrdiff_t begin, ptrdiff_t end) {
  const ptrdiff_t segments = weight->block_segments;
  const v128_t mask = wasm_i16x8_splat((int16_t)((1 << weight->bits) - 1));
  for (ptrdiff_t row = begin; row < end; row++)
    out[row] = weight->bits == 8 ? dot_row(x, weight, row, mask, 8, segments)
               : segments == 1   ? dot_row(x, weight, row, mask, 4, 1)
                                 : dot_row(x, weight, row, mask, 4, segments);
}

SYN_INLINE void decode(char *to, ptrdiff_t step, const syn_coded_matrix *weight, ptrdiff_t row,
                       ptrdiff_t segment, ptrdiff_t bits) {
  const ptrdiff_t block = segment / weight->block_segments;
  const v128_t mask = syn_held((1U << bits) - 1);
  const char *codes[4];
  syn_f32 scales, zeros;
  SYN_FOUR(i) {
    const ptrdiff_t own = syn_min(row + i, weight->rows - 1);
    codes[i] = syn_window_at(weight->codes, own, segment).data;
    scales[i] = *(const float *)syn_window_at(weight->scales, own, block).data;
    zeros[i] = *(const float *)syn_window_at(weight->zeros, own, block).data;
  }
  for (ptrdiff_t at = 0; at < SYN_SEGMENT * bits / 8; at += SYN_VECTOR) {
    v128_t words[4];
    SYN_FOUR(i) words[i] = wasm_v128_load(codes[i] + at);
    syn_transpose_square(words, 4);
    SYN_FOUR(i) {
      SYN_UNROLL for (ptrdiff_t shift = 0; shift < 32; shift += bits, to += step) {
        const v128_t code = wasm_v128_and(wasm_u32x4_shr(words[i], (uint32_t)shift), mask);
        syn_store((float *)to, ((syn_f32)wasm_f32x4_convert_i32x4(code) - zeros) * scales);
      }
    }
  }
}

void syn_decode_segment(char *to, ptrdiff_t step, const syn_coded_matrix *weight, ptrdiff_t row,
                        ptrdiff_t segment) {
  if (weight->bits == 4)
    decode(to, step, weight, row, segment, 4);
  else
    decode(to, step, weight, row, segment, 8);
}
