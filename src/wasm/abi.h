// What JavaScript must know about the engine's structs. scripts/lib/abi.mjs copies these
// enums, and the public ones, into js/engine/abi.ts.
#pragma once

#include <synor/tensor.h>

// Positions in a syn_tensor, in 32-bit words.
typedef enum syn_field {
  SYN_FIELD_STORAGE = 0,
  SYN_FIELD_BASE = 1,
  SYN_FIELD_OFFSET = 2,
  SYN_FIELD_DTYPE = 3,
  SYN_FIELD_IS_NUMBER = 4,
  SYN_FIELD_RANK = 5,
  SYN_FIELD_SHAPE = 6,
  SYN_FIELD_STRIDES = 14,
  SYN_FIELD_END = 22,
} syn_field;

// Byte sizes of the static areas that calls pass through.
typedef enum syn_area {
  SYN_AREA_FRAME = 4096,
  SYN_AREA_TRANSFER = 32768,
} syn_area;

// The frame, then two transfer buffers.
void *syn_wasm_areas(void);

// Sets only `storage` and `base`: bytes for JavaScript to fill.
syn_status syn_wasm_reserve(double bytes, syn_tensor *result);

// Identifies the sources, so that a module from another version is refused.
uint32_t syn_wasm_build_id(void);

#ifdef SYN_THREADS
// Set when a worker is given up, as it may yet wake and write to what it was working on.
extern bool syn_wasm_never_frees;
#endif
