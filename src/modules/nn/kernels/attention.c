#include "modules/nn/kernels/attention.h"

#include "kernels/floats.h"
#include "modules/nn/kernels/exponentials.h"
#include <math.h>

void syn_apply_mask(float *scores, const float *mask, ptrdiff_t count, bool is_boolean) {
  for (ptrdiff_t i = 0; i < count; i += 4) {
    const syn_f32 score = syn_load(scores + i), value = syn_load(mask + i);
    syn_store(scores + i,
              is_boolean ? SYN_SELECT(value == 0, SYN_F32(-INFINITY), score) : score + value);
  }
}

void syn_scale_columns(float *tile, ptrdiff_t rows, const float *factors) {
  for (const float *end = tile + rows * SYN_QUERIES; tile != end; tile += SYN_QUERIES) {
    SYN_UNROLL for (ptrdiff_t i = 0; i < SYN_QUERIES; i += 4) {
      syn_store(tile + i, syn_load(tile + i) * syn_load(factors + i));
    }
  }
}

void syn_weigh_scores(syn_running_softmax *state, float *scores, ptrdiff_t keys, float *output,
                      ptrdiff_t dims, ptrdiff_t queries) {
  float factors[SYN_QUERIES] = {0}, unwanted[SYN_BLOCK] = {0};
  for (ptrdiff_t first = 0; first < queries; first += SYN_BLOCK) {
    float *tops = state->tops + first, *totals = state->totals + first, *factor = factors + first;
    syn_f32 top[4];
    SYN_FOUR(j) syn_store(factor + 4 * j, top[j] = syn_load(tops + 4 * j));
    for (ptrdiff_t at = first; at < keys * SYN_QUERIES; at += SYN_QUERIES) {
      SYN_FOUR(j) top[j] = syn_larger(syn_load(scores + at + 4 * j), top[j]);
    }
    SYN_FOUR(j) syn_store(tops + 4 * j, top[j]);
    syn_decay(&(syn_decay_run){1, 0, factor, factor, tops, unwanted});
    float sums[SYN_BLOCK] = {0};
    syn_decay(&(syn_decay_run){keys, SYN_QUERIES, scores + first, scores + first, tops, sums});
    SYN_FOUR(j)
    syn_store(totals + 4 * j,
              syn_load(totals + 4 * j) * syn_load(factor + 4 * j) + syn_load(sums + 4 * j));
  }
  syn_scale_columns(output, dims, factors);
}
