// Runs an elementwise op: type rules, plain numbers, broadcasting and the result.
#pragma once

#include "compute/map.h"
#include "ops/elementwise_table.h"

// What an op's operands become. Plain numbers are converted to `numbers` first.
typedef struct syn_typing {
  syn_map_kernel *kernel;
  syn_dtype result, kernel_result;
  syn_dtype numbers, kernel_inputs[SYN_MAX_INPUTS];
} syn_typing;

// Is told what an op would do, in place of its being done. That is how `compile` learns each op's
// kernel and type rules. The call has no output, and a NULL kernel copies.
typedef struct syn_recorder syn_recorder;
typedef void syn_record_fn(syn_recorder *recorder, const syn_map_call *call, syn_dtype result);
struct syn_recorder {
  syn_record_fn *record;
  // Left here by syn_chain, since one side module cannot name another's kernels.
  syn_map_kernel *const *chain_kernels;
};

// The `out` to give an op for that.
static inline syn_tensor syn_recording_to(syn_recorder *recorder) {
  return (syn_tensor){.base = recorder, .is_number = true};
}

// NULL for any other `out`.
static inline syn_recorder *syn_recorder_in(const syn_tensor *out) {
  return out->is_number ? out->base : NULL;
}

syn_status syn_apply_typed(const syn_typing *typing, const syn_tensor *const *inputs, int count,
                           syn_tensor *out);

syn_status syn_apply(const syn_elementwise *op, const syn_tensor *const *inputs, int count,
                     syn_tensor *out);
