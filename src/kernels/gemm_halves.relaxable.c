#include "kernels/gemm_halves.h"

#include "kernels/floats.h"
#include "kernels/gemm_loops.h"

SYN_INLINE v128_t note_largest(v128_t largest, v128_t halves) {
  return wasm_u16x8_max(largest, wasm_i16x8_add(halves, halves));
}

SYN_INLINE bool were_finite(v128_t largest) {
  return !wasm_v128_any_true(wasm_u16x8_ge(largest, wasm_u16x8_splat(0xf800)));
}

// Moved to the places of an fp32, an fp16's bits are its value times 2^-112. That factor goes on
// the input, which is also sorted into even and odd elements, as the two halves of each lane are.
void syn_prepare_for_fp16(float *x, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; i += 8) {
    const v128_t low = (v128_t)(syn_load(x + i) * 0x1p112f),
                 high = (v128_t)(syn_load(x + i + 4) * 0x1p112f);
    wasm_v128_store(x + i, wasm_i32x4_shuffle(low, high, 0, 2, 4, 6));
    wasm_v128_store(x + i + 4, wasm_i32x4_shuffle(low, high, 1, 3, 5, 7));
  }
}

// The rows come from the four quarters of the run, so that each is a long stream.
SYN_INLINE bool halves_loop(const syn_halves_run *run, bool is_fp16) {
  enum { STREAMS = 4 };
  const ptrdiff_t quarter = syn_ceil_div(run->rows, STREAMS), last = 2 * run->depth - SYN_VECTOR;
  const v128_t keep = syn_held(0x8fffe000), even = syn_held(1 << 13), zero = syn_held(0);
  v128_t largest = zero;
  float doubt = 0;
  for (ptrdiff_t row = 0; row < quarter; row++) {
    const char *rows[STREAMS];
    syn_f32 sums[STREAMS];
    SYN_UNROLL for (ptrdiff_t i = 0; i < STREAMS; i++) {
      rows[i] = run->halves + syn_min(row + i * quarter, run->rows - 1) * run->row_step;
      sums[i] = SYN_F32(0);
    }
    const float *x = run->x;
    for (ptrdiff_t next = 0; next < last + SYN_VECTOR; next += SYN_VECTOR, x += 8) {
      const ptrdiff_t at = syn_min(next, last);
      const syn_f32 first = syn_load(x), second = syn_load(x + 4);
      SYN_UNROLL for (ptrdiff_t i = 0; i < STREAMS; i++) {
        const v128_t halves = syn_load_in_order(rows[i] + at);
        const v128_t a = is_fp16 ? wasm_v128_and(wasm_i32x4_dot_i16x8(halves, even), keep)
                                 : syn_zip_low(zero, halves, 2);
        const v128_t b = is_fp16 ? wasm_v128_and(wasm_i32x4_shr(halves, 3), keep)
                                 : syn_zip_high(zero, halves, 2);
        if (is_fp16) largest = note_largest(largest, halves);
        sums[i] =
            syn_multiply_add((syn_f32)b, second, syn_multiply_add((syn_f32)a, first, sums[i]));
      }
    }
    SYN_UNROLL for (ptrdiff_t i = 0; i < STREAMS; i++) {
      const float sum = syn_lane_sum(sums[i])[0];
      doubt += sum * 0;
      if (row + i * quarter < run->rows) run->sums[row + i * quarter] = sum;
    }
  }
  return were_finite(largest) && doubt == 0;
}

static bool dot_fp16(const syn_halves_run *run) { return halves_loop(run, true); }
static bool dot_bf16(const syn_halves_run *run) { return halves_loop(run, false); }

// The scales take fp16's factor of 2^112, which changes no product unless it makes them overflow.
ptrdiff_t syn_sweep_halves(const syn_tile_run *run, bool is_fp16, ptrdiff_t k, ptrdiff_t apart) {
  const ptrdiff_t cols = 8 * run->tiles, step = apart * run->b_row_step;
  const syn_widening unscaled = {syn_start_widening().keep, SYN_F32(1)};
  const v128_t zero = syn_held(0), finite = syn_held(0xf7fff7ff);
  const char *b = run->b + k * run->b_row_step;
  float *sums = (float *)run->c;
  syn_f32 scales[SYN_ROW_SWEEP];
  SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_ROW_SWEEP; i++) {
    scales[i] = SYN_F32(((const float *)run->a)[k + i * apart]) * (is_fp16 ? 0x1p112f : 1);
  }
  if ((scales[0] + scales[1] + scales[2] + scales[3])[0] * 0 != 0) return 0;
  ptrdiff_t col = 0;
  for (; col != cols; col += 8, b += SYN_VECTOR) {
    syn_f32 low = syn_load(sums + col), high = syn_load(sums + col + 4);
    v128_t largest = wasm_i32x4_splat(0);
    if (is_fp16) {
      SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_ROW_SWEEP; i++) {
        const v128_t halves = wasm_v128_load(b + i * step);
        syn_f32 wide[2];
        syn_widen_finite(unscaled, halves, wide);
        largest = note_largest(largest, halves);
        low += scales[i] * wide[0];
        high += scales[i] * wide[1];
      }
      if (wasm_v128_any_true(wasm_u16x8_sub_sat(largest, finite))) break;
    } else {
      SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_ROW_SWEEP; i++) {
        const v128_t halves = wasm_v128_load(b + i * step);
        low += scales[i] * (syn_f32)syn_zip_low(zero, halves, 2);
        high += scales[i] * (syn_f32)syn_zip_high(zero, halves, 2);
      }
    }
    syn_store(sums + col, low);
    syn_store(sums + col + 4, high);
  }
  return col;
}

bool syn_widen_fp16(float *wide, const char *halves, ptrdiff_t count) {
  const syn_widening widening = syn_start_widening();
  v128_t largest = wasm_i32x4_splat(0);
  for (ptrdiff_t next = 0; next < count; next += 8) {
    const ptrdiff_t at = syn_min(next, count - 8);
    const v128_t eight = wasm_v128_load(halves + 2 * at);
    syn_f32 both[2];
    syn_widen_finite(widening, eight, both);
    largest = note_largest(largest, eight);
    syn_store(wide + at, both[0]);
    syn_store(wide + at + 4, both[1]);
  }
  return were_finite(largest);
}

const syn_half_dots syn_dot_halves = {dot_fp16, dot_bf16};

syn_any_kernel *syn_relaxable_half_kernel(int index) {
  SYN_PICK(dot_fp16);
  SYN_PICK(dot_bf16);
  return NULL;
}
