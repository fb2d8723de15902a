// Writes the bytes of a WebAssembly module, or only counts them.
#pragma once

#include "base/util.h"

typedef struct syn_writer {
  uint8_t *bytes; // NULL to count
  int32_t length;
} syn_writer;

void syn_put_byte(syn_writer *writer, int byte);

// A number of 0 or more, in a form that is right both as a signed and as an unsigned LEB128.
void syn_put_number(syn_writer *writer, ptrdiff_t number);

// An instruction with one number.
void syn_put(syn_writer *writer, int opcode, ptrdiff_t number);

void syn_put_vector_op(syn_writer *writer, int opcode);

// Writes all that comes before the locals of the module's one function, a syn_fused_loop. Gives
// what syn_end_module needs to fill in the lengths.
int32_t syn_begin_module(syn_writer *writer, bool is_shared);
void syn_end_module(syn_writer *writer, int32_t body);
