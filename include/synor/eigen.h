// Eigenvalues and eigenvectors.
#ifndef SYNOR_EIGEN_H
#define SYNOR_EIGEN_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// These take a square matrix [..., n, n] and give eigenvalues [..., n], and eigenvectors of length
// 1 as the columns of [..., n, n]. Integers, bools and halves compute as fp32. A matrix that is not
// finite, or that does not converge, gives SYN_ERROR_LINALG.

// For a symmetric or Hermitian matrix, of which only one triangle is read, and only the real parts
// of the diagonal. The eigenvalues are real and ascending, and the eigenvectors are orthogonal.
syn_status syn_eigh(const syn_tensor *a, bool is_upper, syn_tensor *eigenvalues,
                    syn_tensor *eigenvectors);

// The eigenvalues of syn_eigh alone, which is faster. Their last bits may differ.
syn_status syn_eigvalsh(const syn_tensor *a, bool is_upper, syn_tensor *out);

// For any matrix. Both results are complex, and in no particular order, and each eigenvector's
// largest element is real and positive. The eigenpairs of a real matrix are real, or are adjacent
// exact conjugates, with the positive imaginary part first.
syn_status syn_eig(const syn_tensor *a, syn_tensor *eigenvalues, syn_tensor *eigenvectors);

// The eigenvalues of syn_eig alone, which is faster.
syn_status syn_eigvals(const syn_tensor *a, syn_tensor *out);

SYN_END_DECLS

#endif
