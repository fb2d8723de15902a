#include "ops/apply_small.h"

#include "base/dtype.h"
#include "base/memory.h"
#include "compute/span.h"
#include "compute/temporary.h"
#include "layout/strides.h"

enum {
  SMALL = 4096, // elements: too few for threads
  RULES_FOR_INTEGERS = SYN_NO_BOOL | SYN_BOOL_AS_INT8 | SYN_GIVES_FLOAT | SYN_KEEPS_INTEGERS,
};

SYN_INLINE bool is_like(const syn_tensor *tensor, const syn_tensor *first) {
  if (tensor->dtype != first->dtype || tensor->rank != first->rank || tensor->is_number)
    return false;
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
  const ptrdiff_t size = syn_dense_size(first), width = syn_width(first->dtype);
  if (!syn_is_float(first->dtype) || width < 4 || first->is_number ||
      op->rules & ~(unsigned)RULES_FOR_INTEGERS || size <= 0 || size > SMALL ||
      (out->base && !is_like(out, first)))
    return false;
  const uintptr_t bytes = (uintptr_t)(size * width);
  syn_map_run run = {.out = out->base ? start_of(out, width) : NULL};
  syn_span_sizes sizes = {(uint8_t)width};
  v128_t repeated[SYN_MAX_INPUTS][SYN_BLOCK / 2];
  for (int i = 0; i < count; i++) {
    sizes.in[i] = (uint8_t)width;
    if (inputs[i]->is_number && inputs[i]->dtype == SYN_FP64) {
      const double value = *(const double *)inputs[i]->base;
      const v128_t lanes = width == 4 ? wasm_f32x4_splat((float)value) : wasm_f64x2_splat(value);
      SYN_UNROLL for (int at = 0; at < SYN_BLOCK / 2; at++) repeated[i][at] = lanes;
      run.in[i] = (const char *)repeated[i];
      continue;
    }
    if (i && !is_like(inputs[i], first)) return false;
    run.in[i] = start_of(inputs[i], width);
    run.step[i] = SYN_BLOCK * width;
    const uintptr_t in = (uintptr_t)run.in[i], to = (uintptr_t)run.out;
    if (to && in != to && in < to + bytes && to < in + bytes) return false;
  }
  if (!run.out) {
    syn_storage *storage;
    void *base;
    *status = syn_check_size_limit(first, (int32_t)bytes);
    if (*status == SYN_OK) *status = syn_storage_new(bytes, &storage, &base);
    if (*status != SYN_OK) return true;
    *out = *first;
    out->storage = storage;
    out->base = run.out = base;
    out->offset = 0;
    syn_row_major_strides(out->shape, out->rank, out->strides);
  }
  syn_run_span(op->kernels[first->dtype], sizes, &run, size);
  *status = SYN_OK;
  return true;
}
