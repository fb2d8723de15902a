// Eigenvalues and eigenvectors.
#ifndef SYNOR_EIGEN_H
#define SYNOR_EIGEN_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
