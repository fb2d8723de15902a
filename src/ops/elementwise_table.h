// What each elementwise op is: a name, its type rules and its kernels.
#pragma once

#include "kernels/map.h"
#include <synor/elementwise.h>

typedef enum syn_rule {
  SYN_GIVES_FLOAT = 1 << 0, // fp32 from integers
  SYN_GIVES_BOOL = 1 << 1,
  SYN_ON_TRUTH = 1 << 2, // any nonzero operand counts as true
  SYN_NO_BOOL = 1 << 3,
  SYN_NO_FLOAT = 1 << 4,
  SYN_BOOL_AS_INT8 = 1 << 5,
  SYN_KEEPS_INTEGERS = 1 << 6, // an integer with no kernel comes out unchanged
  SYN_SWAPPED = 1 << 7,        // the kernel takes the operands in the other order
  SYN_WITH_ITSELF = 1 << 8,    // a unary op that runs a binary kernel
  SYN_GIVES_REAL = 1 << 9,     // from complex numbers, in the dtype of their parts
} syn_rule;

typedef struct syn_elementwise {
  const char *name;
  // Narrow integers with no entry use int32's. Complex dtypes with none are refused.
  syn_map_kernel *const *kernels;
  unsigned rules;
} syn_elementwise;

// NULL for a value outside the enum.
const syn_elementwise *syn_unary_info(syn_unary_op op);
const syn_elementwise *syn_binary_info(syn_binary_op op);

extern const syn_elementwise syn_clamp_info, syn_integer_pow_info, syn_small_pow_info;
