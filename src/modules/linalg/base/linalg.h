// What the algorithms of linear algebra share. How to write one:
//
// 1. Write it once, on syn_matrix views (matrix.h) of any of the four dtypes. Scalars are
//    syn_scalar, a complex double (scalar.h). The loops over elements are syn_multiply, and the
//    SIMD kernels of syn_vectors_for(dtype) (vectors.h).
// 2. For a hot loop that those lack, write a template with the types T, R and V (each_dtype.h).
// 3. In the public function, call syn_open_batch, then syn_batch_result for each result and
//    syn_batch_work for each working matrix, then syn_batch_load for each matrix in turn, and
//    syn_close_batch whatever happened (batch.h has a sample).
#pragma once

#include "modules/linalg/base/batch.h"
#include "modules/linalg/base/matrix.h"
#include "modules/linalg/base/scalar.h"
#include "modules/linalg/base/vectors.h"
