// The WebAssembly instructions that are named in more than one place, or outside a table.
#pragma once

enum {
  SYN_IF = 0x04,
  SYN_LOOP = 0x03,
  SYN_END = 0x0b,
  SYN_BR_IF = 0x0d,
  SYN_PICK_ONE = 0x1b,
  SYN_GET = 0x20,
  SYN_SET = 0x21,
  SYN_TEE = 0x22,
  SYN_I32_LOAD = 0x28,
  SYN_NO_RESULT = 0x40,
  SYN_I32_CONST = 0x41,
  SYN_I32_NE = 0x47,
  SYN_I32_LT = 0x48,
  SYN_I32_ADD = 0x6a,
  SYN_I32_SUB = 0x6b,
  SYN_I32_MUL = 0x6c,
};

// These follow the prefix of vector instructions. The loads and stores of one lane, and the loads
// that repeat one, have an opcode for each width from 1 to 8 bytes.
enum {
  SYN_LOAD = 0x00,
  SYN_LOAD_SPLAT = 0x07,
  SYN_STORE = 0x0b,
  SYN_VECTOR_CONST = 0x0c,
  SYN_SHUFFLE = 0x0d,
  SYN_F32_NE = 0x42,
  SYN_F64_NE = 0x48,
  SYN_AND = 0x4e,
  SYN_OR = 0x50,
  SYN_BITSELECT = 0x52,
  SYN_ANY_TRUE = 0x53,
  SYN_LOAD_LANE = 0x54,
  SYN_STORE_LANE = 0x58,
  SYN_DEMOTE = 0x5e,
  SYN_PROMOTE = 0x5f,
  SYN_I8_ABS = 0x60,
  SYN_I8_NEG = 0x61,
  SYN_F32_SUB = 0xe5,
  SYN_F32_DIV = 0xe7,
  SYN_F64_ADD = 0xf0,
  SYN_F64_SUB = 0xf1,
  SYN_F64_MUL = 0xf2,
  SYN_F64_DIV = 0xf3,
};
