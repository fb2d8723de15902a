#include "modules/linalg/orthogonal/small_qr.h"

#include "modules/linalg/orthogonal/reflect.h"

// The working rows are STEP apart, and padded with zeros to whole chunks.
enum { STEP = SYN_SMALL_QR, CHUNK = 8 };

#define SYN_ONLY_REAL
#define SYN_TEMPLATE "modules/linalg/orthogonal/small_qr.inc"
#include "modules/linalg/base/each_dtype.h"

void syn_small_qr(const syn_matrix *a, double scale, const syn_matrix *q, const syn_matrix *r) {
  (a->dtype == SYN_FP32 ? factor_small_f32 : factor_small_f64)(a, scale, q, r);
}
