// A fused group as it runs: a nest of loops, and the steps that each tile of it goes through.
#pragma once

#include "kernels/copy.h"
#include "kernels/map.h"
#include "modules/compile/abi.h"

// On the stack, for the operands that are staged and the values that pass from step to step.
#define SYN_SCRATCH_BYTES ((ptrdiff_t)98304)
#define SYN_MAX_PLACES (SYN_GROUP_OPERANDS + SYN_GROUP_NODES + 16)

// An operand, or after the operands a strip of scratch space.
typedef struct syn_place {
  int32_t buffer;
  ptrdiff_t offset, steps[SYN_MAX_RANK]; // in bytes
  int32_t limits[SYN_MAX_RANK][2];
  int16_t fill; // 1 more than the constant that lies beyond the limits; 0 if there are none
  int16_t slot; // where its strip starts, in bytes for each element of a tile
  uint8_t size;
  // How far apart the steps expect a row's elements, in elements. With 0 they read only the first.
  uint8_t spacing;
  bool is_output;
} syn_place;

// An emitted loop. `cols` is at least SYN_BLOCK, and a ragged last vector repeats some columns.
typedef void syn_fused_loop(const syn_window *places, ptrdiff_t rows, ptrdiff_t cols,
                            const void *constants);

typedef struct syn_step {
  syn_fused_loop *loop;
  syn_map_kernel *kernel; // if there is no loop
  int16_t out, count;
  int16_t in[SYN_MAX_INPUTS]; // places, or the complements of constants
  uint8_t sizes[SYN_MAX_INPUTS];
} syn_step;

// An element, repeated to fill a vector.
typedef struct syn_constant {
  char bytes[SYN_VECTOR];
} syn_constant;

typedef struct syn_closing {
  syn_tensor source, totals; // the source has no axes if nothing is reduced
  syn_reduce_op op;
  int32_t axes[SYN_MAX_RANK], axis_count, ddof;
  bool keep_dims;
  // The source as it lies, in a buffer, or else as the last operand, which the group fills.
  bool is_stored;
  ptrdiff_t pitch; // if not 0, that operand is turned: its lines are adjacent, and this far apart
  int32_t buffer;
  ptrdiff_t offset;
} syn_closing;

// Its places, steps and constants follow it.
typedef struct syn_group {
  ptrdiff_t bytes, size;
  int32_t rank, shape[SYN_MAX_RANK]; // at least two axes
  int32_t row_axis, col_axis;
  int32_t operands, places, steps, strip_bytes;
  int32_t cost;     // in 64ths of a nanosecond for each element
  bool joins_rows;  // short rows run as one
  bool is_in_place; // an element must not be computed twice
  bool is_turned;   // some operand lies along the rows, so tiles should be tall
  syn_closing closing;
} syn_group;

static inline const syn_place *syn_places_of(const syn_group *group) {
  return (const syn_place *)(group + 1);
}
static inline const syn_step *syn_steps_of(const syn_group *group) {
  return (const syn_step *)(syn_places_of(group) + group->places);
}
static inline const syn_constant *syn_constants_of(const syn_group *group) {
  return (const syn_constant *)(syn_steps_of(group) + group->steps);
}

// Computes elements `begin` to `end`, in row-major order. `origins` has each operand's address for
// index zero, which may lie outside its memory.
void syn_run_range(const syn_group *group, const uintptr_t *origins, ptrdiff_t begin,
                   ptrdiff_t end);

syn_status syn_run_closing(const syn_group *group, const uintptr_t *origins, char *const *buffers);
