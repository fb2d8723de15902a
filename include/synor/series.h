#ifndef SYNOR_SERIES_H
#define SYNOR_SERIES_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
