// The steps between the products of attention's backward pass. As in the forward pass, a tile has a
// row for each key and a column for each of SYN_QUERIES queries.
#pragma once

#include "modules/nn/kernels/attention.h"

// Adds a tile of the mask, or hides where it is 0. A hidden score may have been NaN.
void syn_mask_scores(float *scores, const float *mask, ptrdiff_t keys, bool is_boolean);

// On 16 columns: turns the scores into their softmax, and its gradients into those of the scores.
// Both are zero for a hidden key, and for a query that attends to nothing.
void syn_softmax_back(float *scores, float *gradients, ptrdiff_t keys);

// `count` is rounded up to a vector. With `drops_faults`, what is not finite gives zero.
void syn_scale_floats(float *out, const float *in, ptrdiff_t count, float scale, bool drops_faults);
