#ifndef SYNOR_STATISTICS_H
#define SYNOR_STATISTICS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
