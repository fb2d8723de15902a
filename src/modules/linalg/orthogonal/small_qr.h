// QR of a small real matrix. Its columns are too short for SIMD, so the lanes run along its rows.
#pragma once

#include "modules/linalg/base/linalg.h"

enum { SYN_SMALL_QR = 32 };

// Factors `a` into the results `q`, which may have no columns, and `r`. All are row-major with no
// gaps, and have at most SYN_SMALL_QR rows and columns. `scale` is syn_safe_scale's.
void syn_small_qr(const syn_matrix *a, double scale, const syn_matrix *q, const syn_matrix *r);
