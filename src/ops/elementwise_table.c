#include "ops/elementwise_table.h"

#include "kernels/arithmetic.h"
#include "kernels/compare.h"
#include "kernels/powers.h"

#define UNARY(name, kernels, rules) extern syn_kernel_table syn_##kernels##_kernels;
#define BINARY UNARY
#include "ops/elementwise_ops.def"
#undef UNARY
#undef BINARY

#define ROW(name, kernels, rules) {#name, syn_##kernels##_kernels, rules},

static const syn_elementwise unary[] = {
#define UNARY ROW
#define BINARY(...)
#include "ops/elementwise_ops.def"
#undef UNARY
#undef BINARY
};

static const syn_elementwise binary[] = {
#define UNARY(...)
#define BINARY ROW
#include "ops/elementwise_ops.def"
};

const syn_elementwise syn_clamp_info = {"clamp", syn_clamp_kernels, 0};
const syn_elementwise syn_small_pow_info = {"pow", syn_small_pow_kernels, 0};
const syn_elementwise syn_integer_pow_info = {"pow", syn_integer_pow_kernels, SYN_BOOL_AS_INT8};

const syn_elementwise *syn_unary_info(syn_unary_op op) {
  return (unsigned)op < SYN_COUNT(unary) ? &unary[op] : NULL;
}

const syn_elementwise *syn_binary_info(syn_binary_op op) {
  return (unsigned)op < SYN_COUNT(binary) ? &binary[op] : NULL;
}
