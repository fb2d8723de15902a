// Element types.
#ifndef SYNOR_DTYPE_H
#define SYNOR_DTYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <synor/status.h>

SYN_BEGIN_DECLS

// A bool is one byte holding 0 or 1; an int4 is one byte holding -8..7. A complex number is
// its real part and then its imaginary part, both fp32 or both fp64.
typedef enum syn_dtype {
  SYN_BOOL,
  SYN_INT4,
  SYN_INT8,
  SYN_INT16,
  SYN_INT32,
  SYN_INT64,
  SYN_UINT8,
  SYN_UINT16,
  SYN_UINT32,
  SYN_UINT64,
  SYN_FP16,
  SYN_BF16,
  SYN_FP32,
  SYN_FP64,
  SYN_COMPLEX64,
  SYN_COMPLEX128,
} syn_dtype;

#define SYN_DTYPE_COUNT (SYN_COMPLEX128 + 1)

// For C: the dtype of an array's elements.
#define SYN_DTYPE_OF(array)                                                                        \
  _Generic(*(array),                                                                               \
      bool: SYN_BOOL,                                                                              \
      int8_t: SYN_INT8,                                                                            \
      int16_t: SYN_INT16,                                                                          \
      int32_t: SYN_INT32,                                                                          \
      int64_t: SYN_INT64,                                                                          \
      uint8_t: SYN_UINT8,                                                                          \
      uint16_t: SYN_UINT16,                                                                        \
      uint32_t: SYN_UINT32,                                                                        \
      uint64_t: SYN_UINT64,                                                                        \
      float: SYN_FP32,                                                                             \
      SYN_COMPLEX_TYPES double: SYN_FP64)

#ifdef __STDC_NO_COMPLEX__
#define SYN_COMPLEX_TYPES
#else
#define SYN_COMPLEX_TYPES float _Complex : SYN_COMPLEX64, double _Complex : SYN_COMPLEX128,
#endif

// Bytes per element, or 0 for a value outside the enum.
size_t syn_dtype_size(syn_dtype dtype);

// "fp32", "int8" and so on.
const char *syn_dtype_name(syn_dtype dtype);

SYN_END_DECLS

#endif
