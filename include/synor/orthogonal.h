// QR and the singular value decomposition.
#ifndef SYNOR_ORTHOGONAL_H
#define SYNOR_ORTHOGONAL_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Each takes `a` [..., m, n], with k = min(m, n). Integers, bools and halves compute in fp32. A
// matrix that holds NaN or an infinity fails with SYN_ERROR_LINALG.

// a = q r, where `q` [..., m, k] has orthonormal columns, and `r` [..., k, n] is upper triangular
// with a real diagonal. With `is_complete`, m takes the place of k.
syn_status syn_qr(const syn_tensor *a, bool is_complete, syn_tensor *q, syn_tensor *r);

// Only `r` [..., k, n], in half the time.
syn_status syn_qr_triangle(const syn_tensor *a, syn_tensor *r);

// a = u diag(s) vh, where `s` [..., k] is real and descends. The columns of `u` [..., m, k] and the
// rows of `vh` [..., k, n] are orthonormal. With `is_full`, both are square.
syn_status syn_svd(const syn_tensor *a, bool is_full, syn_tensor *u, syn_tensor *s, syn_tensor *vh);

// Only `s`, which is several times faster.
syn_status syn_svdvals(const syn_tensor *a, syn_tensor *s);

SYN_END_DECLS

#endif
