#include "modules/nn/kernels/rows.h"

#include "kernels/copy.h"
#include "kernels/elementary.h"
#include "kernels/floats.h"
#include "modules/nn/kernels/exponentials.h"

// Runs `statement` on each vector of a row: with `i` at it, in chain `j` of four, and with `n`
// elements, which is a constant 4 until the last.
#define EACH_VECTOR(count, ...)                                                                    \
  do {                                                                                             \
    ptrdiff_t done = 0;                                                                            \
    for (; done + 16 <= (count); done += 16) {                                                     \
      SYN_FOUR(j) {                                                                                \
        const ptrdiff_t i = done + 4 * j, n = 4;                                                   \
        __VA_ARGS__;                                                                               \
      }                                                                                            \
    }                                                                                              \
    for (ptrdiff_t i = done; i < (count); i += 4) {                                                \
      const ptrdiff_t n = (count) - i, j = 0;                                                      \
      (void)j;                                                                                     \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
  } while (0)

SYN_INLINE syn_f32 get(const float *p, ptrdiff_t n, syn_f32 rest) {
  return n >= 4 ? syn_load(p) : syn_load_part(p, n, rest);
}

SYN_INLINE void put(float *p, ptrdiff_t n, syn_f32 v) {
  if (n >= 4)
    syn_store(p, v);
  else
    syn_store_part(p, n, v);
}

SYN_INLINE float total_of(const syn_f32 *sums) {
  return syn_lane_sum((sums[0] + sums[1]) + (sums[2] + sums[3]))[0];
}

// Rows are added up in pieces, whose totals are kept in fp64.
enum { PIECE = 1024 };

float syn_row_top(const float *in, ptrdiff_t count) {
  const syn_f32 lowest = SYN_F32(-INFINITY);
  syn_f32 tops[4] = {lowest, lowest, lowest, lowest};
  EACH_VECTOR(count, tops[j] = syn_larger(get(in + i, n, lowest), tops[j]));
  return syn_lane_max(syn_larger(syn_larger(tops[0], tops[1]), syn_larger(tops[2], tops[3])))[0];
}

static float decay_piece(float *out, const float *in, ptrdiff_t count, float top) {
  const ptrdiff_t whole = count & -SYN_BLOCK;
  syn_f32 tops[4], sums[4], last[4];
  SYN_FOUR(j) tops[j] = SYN_F32(top), sums[j] = SYN_F32(0), last[j] = SYN_F32(-INFINITY);
  syn_decay(&(syn_decay_run){whole / SYN_BLOCK, SYN_BLOCK, out, in, (float *)tops, (float *)sums});
  if (whole == count) return total_of(sums);
  syn_copy_bytes(last, in + whole, (count - whole) * 4);
  syn_decay(&(syn_decay_run){1, 0, (float *)last, (float *)last, (float *)tops, (float *)sums});
  syn_copy_bytes(out + whole, last, (count - whole) * 4);
  return total_of(sums);
}

float syn_row_decay(float *out, const float *in, ptrdiff_t count, float top) {
  double total = 0;
  for (ptrdiff_t at = 0; at < count; at += PIECE)
    total += decay_piece(out + at, in + at, syn_min(PIECE, count - at), top);
  return (float)total;
}

// The sum of e^(in - top) less the top's own 1, beside which the others' digits would be lost.
static float decay_beside_top(const float *in, ptrdiff_t count, float top) {
  float weights[PIECE];
  double ones = -1, rest = 0;
  for (ptrdiff_t at = 0; at < count; at += PIECE) {
    const ptrdiff_t part = syn_min(PIECE, count - at);
    float total = decay_piece(weights, in + at, part, top);
    if (total >= 1 && total < 2) {
      syn_f32 sums[4] = {0};
      EACH_VECTOR(part, const syn_f32 w = get(weights + i, n, SYN_F32(0));
                  sums[j] += (syn_f32)((syn_u32)w & (syn_u32)(w < 1)));
      ones += total - total_of(sums) > 0.5f;
      total = total_of(sums);
    }
    rest += total;
  }
  return (float)(ones + rest);
}

// (in - first) * scale - second
static void rescale(const syn_row_run *run, const float *in, float first, float scale,
                    float second) {
  float *out = run->out;
  const ptrdiff_t count = run->count;
  EACH_VECTOR(count, put(out + i, n, (get(in + i, n, SYN_F32(0)) - first) * scale - second));
}

void syn_scale_row(float *values, ptrdiff_t count, float scale) {
  rescale(&(syn_row_run){.out = values, .count = count}, values, 0, scale, 0);
}

void syn_softmax_row(const syn_row_run *run) {
  const float total =
      syn_row_decay(run->out, run->in, run->count, syn_row_top(run->in, run->count));
  syn_scale_row(run->out, run->count, 1 / total);
}

void syn_log_softmax_row(const syn_row_run *run) {
  const float top = syn_row_top(run->in, run->count);
  const float others = decay_beside_top(run->in, run->count, top);
  rescale(run, run->in, top, 1, syn_log1p_f32(SYN_F32(others))[0]);
}

typedef struct moments {
  double mean, square; // of the distances from a center
} moments;

static moments measure(const float *in, ptrdiff_t count, float center) {
  moments total = {0, 0};
  for (ptrdiff_t at = 0; at < count; at += PIECE) {
    const ptrdiff_t part = syn_min(PIECE, count - at);
    syn_f32 sums[4] = {0}, squares[4] = {0};
    EACH_VECTOR(part, const syn_f32 d = get(in + at + i, n, SYN_F32(center)) - center; sums[j] += d;
                squares[j] += d * d);
    total.mean += total_of(sums);
    total.square += total_of(squares);
  }
  return (moments){total.mean / (double)count, total.square / (double)count};
}

static void normalise(const syn_row_run *run, bool is_centered) {
  const float *in = run->in, *scales = run->scales, *shifts = run->shifts;
  const ptrdiff_t count = run->count;
  float *out = run->out, center = 0;
  double eps = run->eps;
  moments m = measure(in, count, 0);
  if (m.square == INFINITY || (m.square < 0x1p-50 && eps < 0x1p-70)) {
    // The squares overflowed or may have underflowed, and a scaled copy has the same answer.
    const float factor = m.square == INFINITY ? 0x1p-70f : 0x1p75f;
    rescale(run, in, 0, factor, 0);
    in = out;
    eps *= (double)factor * factor;
    m = measure(in, count, 0);
  }
  // A mean that dwarfs the spread would cancel the variance's digits, so measure again from it.
  if (is_centered && 2 * m.mean * m.mean > m.square) m = measure(in, count, center = (float)m.mean);
  if (!is_centered) m.mean = 0;
  const double variance = m.square - m.mean * m.mean;
  const float mean = (float)m.mean,
              scale = (float)(1 / __builtin_sqrt((variance < 0 ? 0 : variance) + eps));
  const syn_f32 zero = SYN_F32(0);
  if (is_centered)
    EACH_VECTOR(count,
                put(out + i, n,
                    (get(in + i, n, zero) - center - mean) * scale * get(scales + i, n, zero) +
                        get(shifts + i, n, zero)));
  else
    EACH_VECTOR(count, put(out + i, n, get(in + i, n, zero) * scale * get(scales + i, n, zero)));
}

void syn_layer_norm_row(const syn_row_run *run) { normalise(run, true); }
void syn_rms_norm_row(const syn_row_run *run) { normalise(run, false); }

void syn_rotate_row(const syn_row_run *run) {
  const ptrdiff_t half = run->count / 2;
  const syn_f32 zero = SYN_F32(0);
  for (ptrdiff_t i = 0; i < half; i += 4) {
    const ptrdiff_t n = half - i;
    const syn_f32 x = get(run->in + i, n, zero), y = get(run->in + half + i, n, zero);
    const syn_f32 cosine = get(run->scales + i, n, zero), sine = get(run->shifts + i, n, zero);
    put(run->out + i, n, x * cosine - y * sine);
    put(run->out + half + i, n, y * cosine + x * sine);
  }
}
