#include "ops/apply_small.h"

#include "base/dtype.h"
#include "compute/span.h"
#include "compute/temporary.h"
#include "layout/strides.h"

enum { SMALL = 4096 }; // elements: too few for threads

// Whether the op takes this dtype as it is, and its kernel its operands as they are.
SYN_INLINE bool needs_no_rule(const syn_elementwise *op, syn_dtype dtype) {
  const unsigned changes_dtype = syn_is_float(dtype)     ? SYN_NO_FLOAT
                                 : syn_is_complex(dtype) ? SYN_GIVES_REAL
                                                         : SYN_GIVES_FLOAT;
  return !(op->rules & (changes_dtype | SYN_ON_TRUTH | SYN_WITH_ITSELF)) &&
         syn_lane_dtype(dtype) == dtype && !syn_is_complex(dtype) && op->kernels[dtype];
}

SYN_INLINE bool is_like(const syn_tensor *tensor, const syn_tensor *first, syn_dtype dtype) {
  if (tensor->dtype != dtype || tensor->rank != first->rank || tensor->is_number) return false;
  for (int i = 0; i < first->rank; i++)
    if (tensor->shape[i] != first->shape[i] || tensor->strides[i] != first->strides[i])
      return false;
  return true;
}

SYN_INLINE char *start_of(const syn_tensor *tensor, ptrdiff_t width) {
  return (char *)tensor->base + tensor->offset * width;
}

bool syn_apply_if_small(const syn_elementwise *op, const syn_tensor *const *inputs, int count,
                        syn_tensor *out, syn_status *status) {
  const syn_tensor *first = inputs[0];
  const syn_dtype dtype = first->dtype, result = op->rules & SYN_GIVES_BOOL ? SYN_BOOL : dtype;
  const ptrdiff_t size = syn_dense_size(first), width = syn_width(dtype);
  if (first->is_number || !needs_no_rule(op, dtype) || size <= 0 || size > SMALL ||
      (out->base && (result != dtype || !is_like(out, first, dtype))))
    return false;
  const uintptr_t bytes = (uintptr_t)(size * width);
  syn_map_run run = {.out = out->base ? start_of(out, width) : NULL};
  syn_span_sizes sizes = {(uint8_t)syn_width(result)};
  v128_t repeated[SYN_MAX_INPUTS][SYN_BLOCK / 2];
  for (int i = 0; i < count; i++) {
    const syn_tensor *input = inputs[op->rules & SYN_SWAPPED ? count - 1 - i : i];
    sizes.in[i] = (uint8_t)width;
    if (input->is_number && input->dtype == SYN_FP64 && syn_is_float(dtype)) {
      const double value = *(const double *)input->base;
      const v128_t lanes = width == 4 ? wasm_f32x4_splat((float)value) : wasm_f64x2_splat(value);
      SYN_UNROLL for (int at = 0; at < SYN_BLOCK / 2; at++) repeated[i][at] = lanes;
      run.in[i] = (const char *)repeated[i];
      continue;
    }
    if (input != first && !is_like(input, first, dtype)) return false;
    run.in[i] = start_of(input, width);
    run.step[i] = SYN_BLOCK * width;
    const uintptr_t in = (uintptr_t)run.in[i], to = (uintptr_t)run.out;
    if (to && in != to && in < to + bytes && to < in + bytes) return false;
  }
  *status = SYN_OK;
  if (!run.out) {
    syn_tensor made;
    *status = syn_new_tensor(first->shape, first->rank, result, &made);
    if (*status != SYN_OK) return true;
    *out = made;
    run.out = made.base;
  }
  syn_run_span(op->kernels[dtype], sizes, &run, size);
  return true;
}
