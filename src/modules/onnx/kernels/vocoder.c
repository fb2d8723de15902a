#include "modules/onnx/kernels/vocoder.h"

#include "kernels/floats.h"

SYN_INLINE syn_f32 held(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (syn_f32)syn_held(bits);
}

SYN_INLINE syn_f32 leaked(syn_f32 x, syn_f32 slope) {
  const syn_f32 zero = SYN_F32(0);
  return syn_larger(zero, x) + syn_smaller(zero, x) * slope;
}

void syn_leak_samples(float *line, const float *samples, ptrdiff_t count, float slope) {
  const syn_f32 slopes = SYN_F32(slope);
  ptrdiff_t at = 0;
  for (; at + 4 <= count; at += 4) syn_store(line + at, leaked(syn_load(samples + at), slopes));
  if (at < count)
    syn_store_part(line + at, count - at,
                   leaked(syn_load_part(samples + at, count - at, slopes), slopes));
}

void syn_to_quarters(float *quarters, const float *line, ptrdiff_t quarter, ptrdiff_t count) {
  for (ptrdiff_t at = 0; at < count; at += 4) {
    v128_t rows[4];
    SYN_FOUR(i) rows[i] = wasm_v128_load(line + i * quarter + at);
    syn_transpose_square(rows, 4);
    SYN_FOUR(i) wasm_v128_store(quarters + 4 * (at + i), rows[i]);
  }
}

bool syn_from_quarters(float *line, const float *quarters, ptrdiff_t quarter) {
  v128_t doubt = wasm_i32x4_splat(0);
  for (ptrdiff_t next = 0; next < quarter; next += 4) {
    const ptrdiff_t at = syn_min(next, quarter - 4);
    v128_t rows[4];
    SYN_FOUR(i) rows[i] = wasm_v128_load(quarters + 4 * (at + i));
    const v128_t sum =
        wasm_f32x4_add(wasm_f32x4_add(rows[0], rows[1]), wasm_f32x4_add(rows[2], rows[3]));
    // A finite number less itself has no bit set.
    doubt = wasm_v128_or(doubt, wasm_f32x4_sub(sum, sum));
    syn_transpose_square(rows, 4);
    SYN_FOUR(i) wasm_v128_store(line + i * quarter + at, rows[i]);
  }
  return !wasm_v128_any_true(doubt);
}

// The values at a point and at its negative.
SYN_INLINE void store_pair(float *terms, ptrdiff_t step, syn_f32 even, syn_f32 odd) {
  syn_store(terms, even + odd);
  syn_store(terms + step, even - odd);
}

void syn_transform_samples(const syn_signal_tiles *tiles, const float *quarters, float *terms,
                           const int32_t *slots, ptrdiff_t term_step) {
  const syn_signal_tiles own = *tiles;
  const syn_f32 half = held(0.5f), fourth = held(0.25f), four = held(4), ends = held(5.25f);
  for (ptrdiff_t tile = 0; tile < own.count; tile++) {
    const float *from = quarters + own.starts[tile];
    float *to = terms + slots[tile];
    syn_f32 d[SYN_POINTS];
    SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_POINTS; i++) d[i] = syn_load(from + i * own.step);
    const syn_f32 even_low = d[2] - d[4], even_high = d[6] - d[4];
    const syn_f32 odd_low = d[1] - d[3], odd_high = d[5] - d[3];
    syn_store(to, d[0] - d[6] - even_low * ends);
    syn_store(to + 7 * term_step, d[7] - d[1] - odd_high * ends);
    store_pair(to + term_step, term_step, d[2] + d[6] - d[4] * (four + fourth),
               d[1] + d[5] - d[3] * (four + fourth));
    store_pair(to + 3 * term_step, term_step, even_high + even_low * fourth,
               odd_low * half + (odd_high + odd_high));
    store_pair(to + 5 * term_step, term_step, even_high + even_low * four,
               (odd_low + odd_low) + odd_high * half);
  }
}

// Tap `at` of four filters.
SYN_INLINE syn_f32 load_tap(const float *filters, ptrdiff_t length, ptrdiff_t at) {
  if (at >= length) return SYN_F32(0);
  v128_t v = wasm_v128_load32_zero(filters + at);
  v = wasm_v128_load32_lane(filters + length + at, v, 1);
  v = wasm_v128_load32_lane(filters + 2 * length + at, v, 2);
  return (syn_f32)wasm_v128_load32_lane(filters + 3 * length + at, v, 3);
}

SYN_INLINE void transform_taps(float *row, const float *filters, ptrdiff_t channels,
                               ptrdiff_t length, ptrdiff_t taps) {
  const syn_f32 four = held(4), fourth = held(0.25f), half = held(0.5f);
  const ptrdiff_t step = SYN_POINT_PANEL_STEP;
  for (const float *end = filters + channels * length; filters != end; filters += 4 * length) {
    for (ptrdiff_t first = 0; first < length; first += taps, row += 4) {
      syn_f32 g[5];
      if (first + 4 <= length) {
        v128_t rows[4];
        SYN_FOUR(i) rows[i] = wasm_v128_load(filters + i * length + first);
        syn_transpose_square(rows, 4);
        SYN_FOUR(i) g[i] = (syn_f32)rows[i];
      } else {
        SYN_FOUR(i) g[i] = load_tap(filters, length, first + i);
      }
      if (taps == 5) g[4] = load_tap(filters, length, first + 4);
      syn_store(row, g[0]);
      syn_store(row + 7 * step, g[taps - 1]);
      store_pair(row + step, step, taps == 5 ? g[0] + g[2] + g[4] : g[0] + g[2],
                 taps > 3 ? g[1] + g[3] : g[1]);
      const syn_f32 odd = taps > 3 ? g[1] + g[3] * four : g[1];
      store_pair(row + 3 * step, step, g[0] + (taps == 5 ? g[2] + g[4] * four : g[2]) * four,
                 odd + odd);
      store_pair(row + 5 * step, step, g[0] + (taps == 5 ? g[2] + g[4] * fourth : g[2]) * fourth,
                 (taps > 3 ? g[1] + g[3] * fourth : g[1]) * half);
    }
  }
}

void syn_transform_taps(float *row, const float *filters, ptrdiff_t channels, ptrdiff_t length,
                        ptrdiff_t taps) {
  if (taps == 3)
    transform_taps(row, filters, channels, 3, 3);
  else if (taps == 4)
    transform_taps(row, filters, channels, length, 4);
  else
    transform_taps(row, filters, channels, length, 5);
}

// The interpolation's denominators are applied here, as there are fewer sums than weights.
SYN_INLINE void transform_sums(syn_signal_tiles tiles, float *quarters, const float *sums,
                               ptrdiff_t term_step, ptrdiff_t outputs) {
  const syn_f32 shares[] = {held(-2.0f / 9), held(1.0f / 90), held(32.0f / 45)};
  const syn_f32 four = held(4), fourth = held(0.25f), half = held(0.5f);
  for (ptrdiff_t tile = 0; tile < tiles.count; tile++, sums += 4) {
    syn_f32 parts[2][3];
    SYN_UNROLL for (ptrdiff_t i = 0; i < 3; i++) {
      const syn_f32 plus = syn_load(sums + (2 * i + 1) * term_step);
      const syn_f32 minus = syn_load(sums + (2 * i + 2) * term_step);
      parts[0][i] = (plus + minus) * shares[i];
      parts[1][i] = (plus - minus) * shares[i];
    }
    parts[1][1] += parts[1][1];
    parts[1][2] *= half;
    float *to = quarters + tiles.starts[tile];
    SYN_UNROLL for (ptrdiff_t i = 0; i < outputs; i++) {
      syn_f32 *own = parts[i % 2], sum = own[0] + own[1] + own[2];
      if (i == 0) sum += syn_load(sums);
      if (i == outputs - 1) sum += syn_load(sums + 7 * term_step);
      syn_store(to + i * tiles.step, sum);
      own[1] *= four;
      own[2] *= fourth;
    }
  }
}

void syn_transform_tile_sums(const syn_signal_tiles *tiles, float *quarters, const float *sums,
                             ptrdiff_t term_step) {
  if (tiles->taps == 3)
    transform_sums(*tiles, quarters, sums, term_step, 6);
  else if (tiles->taps == 4)
    transform_sums(*tiles, quarters, sums, term_step, 5);
  else
    transform_sums(*tiles, quarters, sums, term_step, 4);
}

void syn_finish_line(float *out, const float *line, float bias, const float *residual,
                     ptrdiff_t count) {
  const syn_f32 biases = SYN_F32(bias);
  ptrdiff_t at = 0;
  for (; at + 4 <= count; at += 4) {
    const syn_f32 sum = syn_load(line + at) + biases;
    syn_store(out + at, residual ? sum + syn_load(residual + at) : sum);
  }
  for (; at < count; at++) out[at] = line[at] + bias + (residual ? residual[at] : 0);
}
