// Linear equations, determinants and the factorisations behind them.
#ifndef SYNOR_LINALG_H
#define SYNOR_LINALG_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

SYN_END_DECLS

#endif
