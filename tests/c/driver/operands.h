// Operands made for one call, as they must agree too closely to be found among the slots.
#pragma once

#include "driver/draw.h"

enum { MADE = 8 };

// Their allocations fail in turn like the call's own.
typedef struct operands {
  scene *s;
  syn_status status;
  int count;
  syn_tensor made[MADE];
} operands;

// A zeroed variable, which `finish` releases.
syn_tensor *next_operand(operands *all);

// A new tensor of this shape, laid out in some order. NULL if it or an earlier one failed.
syn_tensor *new_operand(operands *all, syn_dtype dtype, const int32_t *shape, int32_t rank);

// Releases them all, and passes `status` on.
syn_status finish(operands *all, syn_status status);

#define RUN(call) finish(&all, all.status == SYN_OK ? (call) : all.status)
