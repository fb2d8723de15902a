// The steps of attention between its two products. A tile has a row for each key, or for each
// dimension of the output, and a column for each query, so that nothing is added across lanes.
#pragma once

#include "kernels/floats.h"
#include <math.h>

#define SYN_QUERIES ((ptrdiff_t)32)

// What the softmax of each query has seen so far.
typedef struct syn_running_softmax {
  float tops[SYN_QUERIES], totals[SYN_QUERIES];
} syn_running_softmax;

// On `count` elements, rounded up to a vector: adds the mask, or hides where it is 0.
void syn_apply_mask(float *scores, const float *mask, ptrdiff_t count, bool is_boolean);

// Hides row i from the queries before column `first + i`.
static inline void syn_hide_future(float *scores, ptrdiff_t keys, ptrdiff_t first) {
  for (ptrdiff_t key = syn_max(1 - first, 0); key < keys; key++) {
    float *row = scores + key * SYN_QUERIES;
    const ptrdiff_t hidden = syn_min(first + key, SYN_QUERIES), whole = hidden & -4;
    for (ptrdiff_t i = 0; i < whole; i += 4) syn_store(row + i, SYN_F32(-INFINITY));
    if (whole < hidden) syn_store_part(row + whole, hidden - whole, SYN_F32(-INFINITY));
  }
}

// Turns the scores of the first `queries` columns, rounded up to 16, into weights, and scales the
// output so far to match them.
void syn_weigh_scores(syn_running_softmax *state, float *scores, ptrdiff_t keys, float *output,
                      ptrdiff_t dims, ptrdiff_t queries);

// Multiplies each column by its own factor.
void syn_scale_columns(float *tile, ptrdiff_t rows, const float *factors);
