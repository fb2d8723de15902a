#ifndef SYNOR_FUNCTIONS_H
#define SYNOR_FUNCTIONS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
