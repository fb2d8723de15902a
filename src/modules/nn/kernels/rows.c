#include "modules/nn/kernels/rows.h"

#include "kernels/copy.h"
#include "kernels/elementary.h"
#include "modules/nn/kernels/exponentials.h"
#include "modules/nn/kernels/row_loops.h"

float syn_row_top(const float *in, ptrdiff_t count) {
  const syn_f32 lowest = SYN_F32(-INFINITY);
  syn_f32 tops[4] = {lowest, lowest, lowest, lowest};
  SYN_EACH_VECTOR(count, tops[j] = syn_larger(syn_get(in + i, n, lowest), tops[j]));
  return syn_lane_max(syn_larger(syn_larger(tops[0], tops[1]), syn_larger(tops[2], tops[3])))[0];
}

static float decay_piece(float *out, const float *in, ptrdiff_t count, float top) {
  const ptrdiff_t whole = count & -SYN_BLOCK;
  syn_f32 tops[4], sums[4], last[4];
  SYN_FOUR(j) tops[j] = SYN_F32(top), sums[j] = SYN_F32(0), last[j] = SYN_F32(-INFINITY);
  syn_decay(&(syn_decay_run){whole / SYN_BLOCK, SYN_BLOCK, out, in, (float *)tops, (float *)sums});
  if (whole == count) return syn_total_of(sums);
  syn_copy_bytes(last, in + whole, (count - whole) * 4);
  syn_decay(&(syn_decay_run){1, 0, (float *)last, (float *)last, (float *)tops, (float *)sums});
  syn_copy_bytes(out + whole, last, (count - whole) * 4);
  return syn_total_of(sums);
}

float syn_row_decay(float *out, const float *in, ptrdiff_t count, float top) {
  double total = 0;
  for (ptrdiff_t at = 0; at < count; at += SYN_SUMMED_RUN)
    total += decay_piece(out + at, in + at, syn_min(SYN_SUMMED_RUN, count - at), top);
  return (float)total;
}

// The sum of e^(in - top) less the top's own 1, beside which the others' digits would be lost.
static float decay_beside_top(const float *in, ptrdiff_t count, float top) {
  float weights[SYN_SUMMED_RUN];
  double ones = -1, rest = 0;
  for (ptrdiff_t at = 0; at < count; at += SYN_SUMMED_RUN) {
    const ptrdiff_t part = syn_min(SYN_SUMMED_RUN, count - at);
    float total = decay_piece(weights, in + at, part, top);
    if (total >= 1 && total < 2) {
      syn_f32 sums[4] = {0};
      SYN_EACH_VECTOR(part, const syn_f32 w = syn_get(weights + i, n, SYN_F32(0));
                      sums[j] += (syn_f32)((syn_u32)w & (syn_u32)(w < 1)));
      ones += total - syn_total_of(sums) > 0.5f;
      total = syn_total_of(sums);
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
  SYN_EACH_VECTOR(count,
                  syn_put(out + i, n, (syn_get(in + i, n, SYN_F32(0)) - first) * scale - second));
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
  for (ptrdiff_t at = 0; at < count; at += SYN_SUMMED_RUN) {
    const ptrdiff_t part = syn_min(SYN_SUMMED_RUN, count - at);
    syn_f32 sums[4] = {0}, squares[4] = {0};
    SYN_EACH_VECTOR(part, const syn_f32 d = syn_get(in + at + i, n, SYN_F32(center)) - center;
                    sums[j] += d; squares[j] += d * d);
    total.mean += syn_total_of(sums);
    total.square += syn_total_of(squares);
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
    SYN_EACH_VECTOR(count, syn_put(out + i, n,
                                   (syn_get(in + i, n, zero) - center - mean) * scale *
                                           syn_get(scales + i, n, zero) +
                                       syn_get(shifts + i, n, zero)));
  else
    SYN_EACH_VECTOR(
        count,
        syn_put(out + i, n, syn_get(in + i, n, zero) * scale * syn_get(scales + i, n, zero)));
}

void syn_layer_norm_row(const syn_row_run *run) { normalise(run, true); }
void syn_rms_norm_row(const syn_row_run *run) { normalise(run, false); }

void syn_rotate_row(const syn_row_run *run) {
  const ptrdiff_t half = run->count / 2;
  const syn_f32 zero = SYN_F32(0);
  for (ptrdiff_t i = 0; i < half; i += 4) {
    const ptrdiff_t n = half - i;
    const syn_f32 x = syn_get(run->in + i, n, zero), y = syn_get(run->in + half + i, n, zero);
    const syn_f32 cosine = syn_get(run->scales + i, n, zero),
                  sine = syn_get(run->shifts + i, n, zero);
    syn_put(run->out + i, n, x * cosine - y * sine);
    syn_put(run->out + half + i, n, y * cosine + x * sine);
  }
}
