// A group while it is being put together: a list of values, each made from earlier ones.
#pragma once

#include "modules/compile/group.h"
#include "ops/apply.h"

typedef enum syn_source {
  SYN_LOADED,
  SYN_CONSTANT,
  SYN_INSTRUCTION, // one vector instruction; a shuffle keeps the low words of 64-bit lanes
  SYN_MENDED_SUM,  // its first argument, or where that is not finite the careful sum of the others
  SYN_CALLED,
} syn_source;

// A value narrower than the widest of its loop fills only the low part of a vector.
typedef struct syn_value {
  uint8_t source, size, count;
  uint8_t opcode; // of an instruction; for a sum, whether it is a mean
  bool is_mask;   // a bool, as all ones or none in each lane
  int32_t args[SYN_SHORT_SUM + 1];
  syn_map_kernel *kernel;
  syn_constant constant;
  // Filled in by syn_draft_close. `place` counts constants for a constant, and is -1 for a value
  // that stays in its loop.
  int32_t step, last_step, place;
  // The emitter's own.
  int32_t local, last_use;
  bool is_uniform;
} syn_value;

typedef struct syn_draft {
  syn_recorder recorder;
  syn_group group;
  syn_place places[SYN_MAX_PLACES];
  int32_t stored[SYN_GROUP_OPERANDS]; // the value of each output
  int32_t count, constants, latest;
  syn_step *steps; // after the values
  syn_value values[];
} syn_draft;

int32_t syn_add_value(syn_draft *draft, const syn_value *value);

// The same value as it lies in memory, where a bool is a byte of 0 or 1.
int32_t syn_as_stored(syn_draft *draft, int32_t value);

syn_record_fn syn_lower_call;

// Merges the axes, and picks those of the tiles.
void syn_shape_nest(syn_draft *draft);
