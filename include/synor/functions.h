// NumPy's elementwise functions, beyond those of elementwise.h. Operands broadcast, and any of them
// may be a syn_number. Integers give fp32, except where a function gives bool.
#ifndef SYNOR_FUNCTIONS_H
#define SYNOR_FUNCTIONS_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

typedef enum syn_unary_function {
  SYN_FUNCTION_LOG10,
  SYN_FUNCTION_EXP2,
  SYN_FUNCTION_CBRT,
  SYN_FUNCTION_SINH,
  SYN_FUNCTION_COSH,
  SYN_FUNCTION_ASIN,
  SYN_FUNCTION_ACOS,
  SYN_FUNCTION_ATAN,
  SYN_FUNCTION_ASINH,
  SYN_FUNCTION_ACOSH,
  SYN_FUNCTION_ATANH,
  SYN_FUNCTION_ERFC,
  SYN_FUNCTION_SINC, // sin(pi x) / (pi x)
  SYN_FUNCTION_DEG2RAD,
  SYN_FUNCTION_RAD2DEG,
  SYN_FUNCTION_SIGNBIT, // gives bool
  SYN_FUNCTION_IS_INF,  // gives bool
} syn_unary_function;

typedef enum syn_binary_function {
  SYN_FUNCTION_HYPOT,
  SYN_FUNCTION_LOGADDEXP,
  SYN_FUNCTION_COPYSIGN,
  SYN_FUNCTION_NEXTAFTER,
} syn_binary_function;

// Computes a function of each element.
syn_status syn_evaluate_unary(syn_unary_function which, const syn_tensor *a, syn_tensor *out);

// Computes a function of each pair of elements.
syn_status syn_evaluate_binary(syn_binary_function which, const syn_tensor *a, const syn_tensor *b,
                               syn_tensor *out);

SYN_END_DECLS

#endif
