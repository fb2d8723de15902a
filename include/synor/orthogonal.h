// QR, the singular value decomposition, and least squares.
#ifndef SYNOR_ORTHOGONAL_H
#define SYNOR_ORTHOGONAL_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
