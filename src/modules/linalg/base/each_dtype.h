// Includes a template once for each dtype, with the names of typed.h:
//
//   #define SYN_TEMPLATE "modules/linalg/kernels/mine.inc" // defines NAME(kernel)
//   #include "modules/linalg/base/each_dtype.h"
//   static my_kernel *const kernels[] = {SYN_EACH_DTYPE(kernel)}; // index with syn_dtype_slot
//
// Define SYN_ONLY_REAL as well to leave the complex dtypes out, and list with SYN_EACH_REAL.
#define IS_COMPLEX 0
#define IS_DOUBLE 0
#include "modules/linalg/base/typed.h"
#undef IS_DOUBLE
#define IS_DOUBLE 1
#include "modules/linalg/base/typed.h"
#undef IS_DOUBLE
#undef IS_COMPLEX

#ifndef SYN_ONLY_REAL
#define IS_COMPLEX 1
#define IS_DOUBLE 0
#include "modules/linalg/base/typed.h"
#undef IS_DOUBLE
#define IS_DOUBLE 1
#include "modules/linalg/base/typed.h"
#undef IS_DOUBLE
#undef IS_COMPLEX
#endif

#undef SYN_ONLY_REAL
#undef SYN_TEMPLATE
