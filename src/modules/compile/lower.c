// Turns the calls that the engine would make into values. A kernel that is an instruction or two
// becomes those instructions, and any other stays a call, so that no function is written twice.
#include "base/dtype.h"
#include "compute/convert.h"
#include "kernels/compare.h"
#include "modules/compile/draft.h"
#include "modules/compile/opcodes.h"

// How an op's instruction is used.
typedef enum form { PLAIN, TEST, BITWISE, EXTREME, INVERSE, OF_ROOT, SELF_TEST, FINITE } form;

#define FLOATS(f32, f64) {[8] = f32, f64}
#define ANY_SIGN(i8, i16, i32, i64, f32, f64) {i8, i8, i16, i16, i32, i32, i64, i64, f32, f64}
#define INTEGERS(opcode) ANY_SIGN(opcode, opcode, opcode, opcode, 0, 0)
#define NOT_EQUAL ANY_SIGN(0x24, 0x2e, 0x38, 0xd7, SYN_F32_NE, SYN_F64_NE)
#define DIVIDE FLOATS(SYN_F32_DIV, SYN_F64_DIV)

typedef struct rule {
  uint8_t operands, op, form;
  uint8_t opcodes[10]; // for i8, u8, i16 and so on to u64, then f32 and f64; 0 for none
} rule;

enum { NE, SUB, ADD, DIV, SQRT, EQ, MIN, MAX, MUL }; // the rows that others are made of

static const rule rules[] = {
    {2, SYN_NE, TEST, NOT_EQUAL},
    {2, SYN_SUB, PLAIN, ANY_SIGN(0x71, 0x91, 0xb1, 0xd1, SYN_F32_SUB, SYN_F64_SUB)},
    {2, SYN_ADD, PLAIN, ANY_SIGN(0x6e, 0x8e, 0xae, 0xce, 0xe4, SYN_F64_ADD)},
    {2, SYN_DIV, PLAIN, DIVIDE},
    {1, SYN_SQRT, PLAIN, FLOATS(0xe3, 0xef)},
    {2, SYN_EQ, TEST, ANY_SIGN(0x23, 0x2d, 0x37, 0xd6, 0x41, 0x47)},
    {2, SYN_MINIMUM, EXTREME, {0x76, 0x77, 0x96, 0x97, 0xb6, 0xb7, 0, 0, 0xea, 0xf6}},
    {2, SYN_MAXIMUM, EXTREME, {0x78, 0x79, 0x98, 0x99, 0xb8, 0xb9, 0, 0, 0xeb, 0xf7}},
    {2, SYN_MUL, PLAIN, ANY_SIGN(0, 0x95, 0xb5, 0xd5, 0xe6, SYN_F64_MUL)},
    {2, SYN_LT, TEST, {0x25, 0x26, 0x2f, 0x30, 0x39, 0x3a, 0xd8, 0, 0x43, 0x49}},
    {2, SYN_LE, TEST, {0x29, 0x2a, 0x33, 0x34, 0x3d, 0x3e, 0xda, 0, 0x45, 0x4b}},
    {2, SYN_BITWISE_AND, BITWISE, INTEGERS(SYN_AND)},
    {2, SYN_BITWISE_OR, BITWISE, INTEGERS(SYN_OR)},
    {2, SYN_BITWISE_XOR, BITWISE, INTEGERS(0x51)},
    {1, SYN_BITWISE_NOT, BITWISE, INTEGERS(0x4d)},
    {1, SYN_NEG, PLAIN, ANY_SIGN(SYN_I8_NEG, 0x81, 0xa1, 0xc1, 0xe1, 0xed)},
    {1, SYN_ABS, PLAIN, ANY_SIGN(SYN_I8_ABS, 0x80, 0xa0, 0xc0, 0xe0, 0xec)},
    {1, SYN_FLOOR, PLAIN, FLOATS(0x68, 0x75)},
    {1, SYN_CEIL, PLAIN, FLOATS(0x67, 0x74)},
    {1, SYN_ROUND, PLAIN, FLOATS(0x6a, 0x94)},
    {1, SYN_TRUNC, PLAIN, FLOATS(0x69, 0x7a)},
    {1, SYN_RECIPROCAL, INVERSE, DIVIDE},
    {1, SYN_RSQRT, OF_ROOT, DIVIDE},
    {1, SYN_IS_NAN, SELF_TEST, NOT_EQUAL},
    {1, SYN_IS_FINITE, FINITE, NOT_EQUAL},
};

static uint8_t opcode_of(const rule *row, syn_dtype dtype) {
  const ptrdiff_t size = syn_width(dtype);
  if (syn_is_float(dtype)) return size == 2 ? 0 : row->opcodes[8 + size / 8];
  return row->opcodes[2 * __builtin_ctz((unsigned)size) + !syn_is_signed(dtype)];
}

// `b` is 0 for an instruction of one operand.
static int32_t instruction(syn_draft *draft, uint8_t opcode, ptrdiff_t size, bool is_mask,
                           int32_t a, int32_t b) {
  return syn_add_value(
      draft, &(syn_value){SYN_INSTRUCTION, (uint8_t)size, b ? 2 : 1, opcode, is_mask, {a, b}});
}

static int32_t plain(syn_draft *draft, int row, syn_dtype dtype, int32_t a, int32_t b) {
  return instruction(draft, opcode_of(rules + row, dtype), syn_width(dtype),
                     rules[row].form == TEST, a, b);
}

static int32_t constant(syn_draft *draft, const void *element, syn_dtype from, syn_dtype to) {
  syn_constant converted;
  syn_convert_elements(&converted, to, element, from, 1);
  return syn_draft_constant(draft, &(syn_tensor){.base = &converted, .dtype = to});
}

static int32_t whole_number(syn_draft *draft, int32_t value, syn_dtype dtype) {
  return constant(draft, &value, SYN_INT32, dtype);
}

static int32_t widen(syn_draft *draft, int32_t value, ptrdiff_t size, bool is_signed) {
  for (ptrdiff_t now; (now = draft->values[value].size) < size;) {
    const uint8_t opcode = (uint8_t)(0x87 + 0x20 * (now / 2) + (is_signed ? 0 : 2));
    value = instruction(draft, opcode, 2 * now, draft->values[value].is_mask, value, 0);
  }
  return value;
}

static int32_t as_mask(syn_draft *draft, int32_t value, ptrdiff_t size) {
  if (!draft->values[value].is_mask) value = instruction(draft, SYN_I8_NEG, 1, true, value, 0);
  for (ptrdiff_t now; (now = draft->values[value].size) > size;) {
    const uint8_t opcode = now == 8 ? SYN_SHUFFLE : now == 4 ? 0x85 : 0x65;
    value = instruction(draft, opcode, now / 2, true, value, value);
  }
  return widen(draft, value, size, true);
}

int32_t syn_as_stored(syn_draft *draft, int32_t value) {
  if (!draft->values[value].is_mask) return value;
  return instruction(draft, SYN_I8_ABS, 1, false, as_mask(draft, value, 1), 0);
}

// 0 if the cast needs the engine's kernels.
static int32_t cast_inline(syn_draft *draft, int32_t value, syn_dtype from, syn_dtype to) {
  const ptrdiff_t size = syn_width(to);
  const bool is_signed = syn_is_signed(from);
  if (draft->values[value].is_mask)
    return instruction(draft, SYN_AND, size, false, as_mask(draft, value, size),
                       whole_number(draft, 1, to));
  if (syn_is_half(from) || syn_is_half(to)) return 0;
  if (to == SYN_BOOL) return plain(draft, NE, from, value, whole_number(draft, 0, from));
  if (!syn_is_float(to))
    return !syn_is_float(from) && syn_width(from) < size ? widen(draft, value, size, is_signed) : 0;
  if (syn_is_float(from))
    return instruction(draft, size == 8 ? SYN_PROMOTE : SYN_DEMOTE, size, false, value, 0);
  if (syn_width(from) == 8) return 0;
  const uint8_t opcode = (uint8_t)((size == 4 ? 0xfa : 0xfe) + (from == SYN_UINT32));
  return instruction(draft, opcode, size, false, widen(draft, value, 4, is_signed), 0);
}

int32_t syn_draft_cast(syn_draft *draft, int32_t value, syn_dtype from, syn_dtype to) {
  if (from == to) return value;
  if (draft->values[value].source == SYN_CONSTANT)
    return constant(draft, &draft->values[value].constant, from, to);
  const int32_t inlined = cast_inline(draft, value, from, to);
  if (inlined) return inlined;
  syn_converter converter;
  syn_converter_init(&converter, from, to);
  for (int hop = 0; hop < converter.hops; hop++)
    value = syn_add_value(draft, &(syn_value){SYN_CALLED, converter.sizes[hop + 1], 1,
                                              .args = {value}, converter.kernels[hop]});
  return value;
}

// As syn_max_f32 does, it makes a NaN in `b` all ones.
static int32_t extreme(syn_draft *draft, int row, syn_dtype dtype, int32_t a, int32_t b) {
  const int32_t picked = plain(draft, row, dtype, a, b);
  if (!syn_is_float(dtype)) return picked;
  return instruction(draft, SYN_OR, syn_width(dtype), false, picked, plain(draft, NE, dtype, b, b));
}

static int32_t absorbing_product(syn_draft *draft, syn_dtype dtype, const int32_t *factors) {
  const int32_t zero = whole_number(draft, 0, dtype);
  int32_t product = plain(draft, MUL, dtype, factors[0], factors[1]);
  for (int i = 0; i < 2; i++)
    product = instruction(draft, SYN_AND, syn_width(dtype), false, product,
                          plain(draft, NE, dtype, factors[i], zero));
  return product;
}

static int32_t by_rule(syn_draft *draft, const rule *row, syn_dtype dtype, int32_t a, int32_t b) {
  const int index = (int)(row - rules);
  switch ((form)row->form) {
  case EXTREME: return extreme(draft, index, dtype, a, b);
  case OF_ROOT: a = plain(draft, SQRT, dtype, a, 0); __attribute__((fallthrough));
  case INVERSE: return plain(draft, DIV, dtype, whole_number(draft, 1, dtype), a);
  case SELF_TEST: return plain(draft, NE, dtype, a, a);
  case FINITE:
    return plain(draft, EQ, dtype, plain(draft, SUB, dtype, a, a), whole_number(draft, 0, dtype));
  default: break;
  }
  if (dtype != SYN_BOOL) return plain(draft, index, dtype, a, b);
  const ptrdiff_t size = syn_max(draft->values[a].size, b ? draft->values[b].size : 0);
  a = as_mask(draft, a, size);
  return instruction(draft, opcode_of(row, dtype), size, true, a, b ? as_mask(draft, b, size) : 0);
}

// 0 if the kernel is to be called. `dtype` is that of its last operand.
static int32_t call_inline(syn_draft *draft, syn_map_kernel *kernel, syn_dtype dtype, int32_t *in) {
  if (kernel == syn_where_kernels[dtype]) {
    const ptrdiff_t size = syn_width(dtype);
    const syn_value picked = {SYN_INSTRUCTION, (uint8_t)size, 3, SYN_BITSELECT,
                              .args = {syn_as_stored(draft, in[1]), syn_as_stored(draft, in[2]),
                                       as_mask(draft, in[0], size)}};
    return syn_add_value(draft, &picked);
  }
  if (kernel == syn_clamp_kernels[dtype] && opcode_of(rules + MAX, dtype))
    return extreme(draft, MIN, dtype, extreme(draft, MAX, dtype, in[0], in[1]), in[2]);
  if (draft->recorder.chain_kernels && kernel == draft->recorder.chain_kernels[dtype])
    return absorbing_product(draft, dtype, in);
  for (const rule *row = rules; row != rules + SYN_COUNT(rules); row++) {
    const syn_elementwise *op = row->operands == 1 ? syn_unary_info((syn_unary_op)row->op)
                                                   : syn_binary_info((syn_binary_op)row->op);
    if (op->kernels[dtype] == kernel && opcode_of(row, dtype))
      return by_rule(draft, row, dtype, in[0], in[1]);
  }
  return 0;
}

void syn_lower_call(syn_recorder *recorder, const syn_map_call *call, syn_dtype result) {
  syn_draft *draft = (syn_draft *)recorder;
  const int count = call->count - 1;
  syn_value value = {SYN_CALLED, (uint8_t)syn_width(call->kernel_dtypes[0]), (uint8_t)count,
                     .kernel = call->kernel};
  for (int i = 0; i < count; i++) {
    const syn_tensor *operand = call->operands[i + 1];
    const int32_t given = operand->offset ? operand->offset : syn_draft_constant(draft, operand);
    value.args[i] = syn_draft_cast(draft, given, operand->dtype, call->kernel_dtypes[i + 1]);
  }
  int32_t made = value.args[0];
  if (call->kernel) made = call_inline(draft, call->kernel, call->kernel_dtypes[count], value.args);
  if (!made) {
    for (int i = 0; i < count; i++) value.args[i] = syn_as_stored(draft, value.args[i]);
    made = syn_add_value(draft, &value);
  }
  draft->latest = syn_draft_cast(draft, made, call->kernel_dtypes[0], result);
}

int32_t syn_draft_sum(syn_draft *draft, const int32_t *terms, int32_t count, bool is_mean) {
  const uint8_t size = draft->values[terms[0]].size;
  const syn_dtype dtype = size == 4 ? SYN_FP32 : SYN_FP64;
  syn_value sum = {SYN_MENDED_SUM, size, (uint8_t)(count + 1), is_mean};
  int32_t total = 0;
  for (int32_t i = 0; i < count; i++) {
    total = i ? plain(draft, ADD, dtype, total, terms[i]) : terms[0];
    sum.args[i + 1] = terms[i];
  }
  sum.args[0] =
      is_mean ? plain(draft, DIV, dtype, total, whole_number(draft, count, dtype)) : total;
  return syn_add_value(draft, &sum);
}
