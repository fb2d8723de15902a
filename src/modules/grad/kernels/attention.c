#include "modules/grad/kernels/attention.h"

#include "kernels/elementary.h"
#include "kernels/floats.h"
#include <float.h>

SYN_INLINE syn_f32 kept_where(syn_u32 keeps, syn_f32 x) { return (syn_f32)(keeps & (syn_u32)x); }

void syn_mask_scores(float *scores, const float *mask, ptrdiff_t keys, bool is_boolean) {
  const float hides = is_boolean ? 0 : -INFINITY, share = is_boolean ? 0 : 1;
  for (ptrdiff_t i = 0; i < keys * SYN_QUERIES; i += 4) {
    const syn_f32 value = syn_load(mask + i), sum = syn_load(scores + i) + value * share;
    syn_store(scores + i, SYN_SELECT(value == hides, SYN_F32(-INFINITY), sum));
  }
}

void syn_softmax_back(float *scores, float *gradients, ptrdiff_t keys) {
  const ptrdiff_t end = keys * SYN_QUERIES;
  syn_f32 tops[4], shares[4] = {0}, means[4] = {0};
  // Finite, so that a hidden score's distance from it is never NaN.
  SYN_FOUR(j) tops[j] = SYN_F32(-FLT_MAX);
  for (ptrdiff_t at = 0; at < end; at += SYN_QUERIES) {
    SYN_FOUR(j) tops[j] = syn_larger(syn_load(scores + at + 4 * j), tops[j]);
  }
  const syn_f32 log2_e = (syn_f32)syn_held(0x3fb8aa3b), lowest = (syn_f32)syn_held(0xc2fe0000);
  for (ptrdiff_t at = 0; at < end; at += SYN_QUERIES) {
    SYN_FOUR(j) {
      float *score = scores + at + 4 * j, *gradient = gradients + at + 4 * j;
      // At the lowest power, -127, the exponent field is 0 and so is the weight.
      const syn_f32 weight =
          syn_rough_exp2_f32(syn_larger(lowest, (syn_load(score) - tops[j]) * log2_e));
      const syn_f32 seen = kept_where((syn_u32)(weight != 0), syn_load(gradient));
      syn_store(score, weight);
      syn_store(gradient, seen);
      shares[j] += weight;
      means[j] += weight * seen;
    }
  }
  SYN_FOUR(j) {
    shares[j] = kept_where((syn_u32)(shares[j] != 0), 1 / shares[j]);
    means[j] *= shares[j];
  }
  for (ptrdiff_t at = 0; at < end; at += SYN_QUERIES) {
    SYN_FOUR(j) {
      float *score = scores + at + 4 * j, *gradient = gradients + at + 4 * j;
      const syn_f32 weight = syn_load(score) * shares[j];
      syn_store(score, weight);
      syn_store(gradient, weight * (syn_load(gradient) - means[j]));
    }
  }
}

void syn_scale_floats(float *out, const float *in, ptrdiff_t count, float scale,
                      bool drops_faults) {
  for (ptrdiff_t i = 0; i < count; i += 4) {
    const syn_f32 x = syn_load(in + i);
    syn_store(out + i,
              (drops_faults ? kept_where((syn_u32)(syn_abs_f32(x) <= FLT_MAX), x) : x) * scale);
  }
}
