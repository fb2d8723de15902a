#ifndef SYNOR_PARTS_H
#define SYNOR_PARTS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Joins real operands, which broadcast: complex128 if a tensor is fp64, and else complex64.
syn_status syn_complex(const syn_tensor *re, const syn_tensor *im, syn_tensor *out);

// Negates the imaginary parts. A real tensor is copied.
syn_status syn_conjugate(const syn_tensor *a, syn_tensor *out);

SYN_END_DECLS

#endif
