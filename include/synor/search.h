#ifndef SYNOR_SEARCH_H
#define SYNOR_SEARCH_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
