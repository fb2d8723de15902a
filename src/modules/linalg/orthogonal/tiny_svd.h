// The SVD of tiny real square matrices, one in each lane, by one-sided Jacobi rotations.
#pragma once

#include "modules/linalg/orthogonal/each.h"

// The results, in the batch's order.
enum { SYN_SVD_VALUES, SYN_SVD_LEFT, SYN_SVD_RIGHT };

// NULL if the batch does not suit. It leaves out matrices that are nearly singular, as it finds
// their left vectors by dividing by the values.
syn_lane_decomposition *syn_tiny_svd_for(const syn_batch *batch);
