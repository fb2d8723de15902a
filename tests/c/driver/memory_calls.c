// The calls that take or give the caller's own memory.
#include "driver/calls.h"

#include "library/dlpack_abi.h"
#include <stdlib.h>

enum { LARGEST_BUFFER = 1 << 16 };

typedef struct drawn_layout {
  syn_layout layout;
  list shape, order, strides;
  size_t count; // of the elements that it spans, or rarely not
} drawn_layout;

static const syn_layout *draw_layout(scene *s, drawn_layout *d) {
  d->shape = draw_shape(s);
  d->order = draw_order(s, d->shape.count);
  d->strides = draw_list(s, d->shape.count, -4, 8);
  const int given = draw_below(s, 8);
  d->layout = (syn_layout){d->shape.items, d->shape.count, given & 4 ? d->order.items : NULL,
                           given % 4 == 3 ? d->strides.items : NULL,
                           (syn_shape_kind)draw_int(s, 0, SYN_SHAPE_UNBOUNDED)};
  uint64_t size = 1, span = 1;
  for (int32_t i = 0; i < d->shape.count; i++) {
    size *= (uint64_t)d->shape.items[i];
    span += ((uint64_t)d->shape.items[i] - 1) * (uint64_t)llabs(d->strides.items[i]);
  }
  d->count = (size_t)((size && d->layout.strides ? span : size) % LARGEST_BUFFER) + draw_rarely(s);
  return &d->layout;
}

// Exactly `bytes`, so that the sanitizer sees any access beyond them.
static uint8_t *draw_bytes(scene *s, size_t bytes, int limit) {
  uint8_t *data = malloc(bytes ? bytes : 1);
  if (!data) abort();
  for (size_t i = 0; i < bytes; i++)
    data[i] = i < 16 ? (uint8_t)draw_below(s, limit) : data[i - 15];
  return data;
}

static void free_wrapped(void *data, void *context) {
  ((scene *)context)->owned_buffers--;
  free(data);
}

syn_status call_wrap(scene *s) {
  drawn_layout d;
  const syn_layout *given = draw_layout(s, &d);
  const syn_dtype dtype = draw_dtype(s);
  const size_t bytes = d.count * syn_dtype_size(dtype) + (size_t)draw_below(s, 3) * 12;
  uint8_t *data = draw_bytes(s, bytes, dtype == SYN_BOOL ? 2 : dtype == SYN_INT4 ? 8 : 256);
  s->owned_buffers++;
  const syn_status status =
      draw_below(s, 4) < 3 ? syn_wrap(data, bytes, dtype, given, free_wrapped, s, s->results)
                           : syn_wrap_const(data, bytes, dtype, given, free_wrapped, s, s->results);
  if (status != SYN_OK) free_wrapped(data, s);
  return status;
}

syn_status call_from_layout(scene *s) {
  drawn_layout d;
  const syn_layout *given = draw_layout(s, &d);
  return syn_from_layout(draw_dtype(s), given, s->results);
}

static syn_status copy_in(scene *s, bool as_bytes) {
  drawn_layout d;
  const syn_layout *given = draw_layout(s, &d);
  const syn_dtype from = draw_dtype(s), to = draw_below(s, 2) ? draw_dtype(s) : from;
  const size_t bytes = d.count * syn_dtype_size(from);
  uint8_t *data = draw_bytes(s, bytes, draw_below(s, 2) ? 256 : 2);
  const syn_status status = as_bytes ? syn_from_bytes(data, bytes, from, to, given, s->results)
                                     : syn_from_array(data, d.count, from, to, given, s->results);
  free(data);
  return status;
}

syn_status call_from_array(scene *s) { return copy_in(s, false); }
syn_status call_from_bytes(scene *s) { return copy_in(s, true); }

syn_status call_to_array(scene *s) {
  const syn_tensor *a = draw_tensor(s);
  const syn_dtype dtype = draw_dtype(s);
  const size_t count = (size_t)(a ? syn_size(a) : 0) + draw_rarely(s);
  uint8_t *data = draw_bytes(s, count * syn_dtype_size(dtype), 1);
  const syn_status status = syn_to_array(a, dtype, data, count);
  free(data);
  return status;
}

syn_status call_dlpack(scene *s) {
  struct DLManagedTensorVersioned *managed;
  const syn_tensor *a = draw_tensor(s);
  syn_status status =
      draw_rarely(s) ? syn_to_dlpack_writable(a, &managed) : syn_to_dlpack(a, &managed);
  if (status != SYN_OK) return status;
  syn_dl_managed *exported = (syn_dl_managed *)managed;
  if (draw_rarely(s)) exported->tensor.lanes = 2;
  status = syn_from_dlpack(managed, s->results);
  if (status != SYN_OK) exported->deleter(exported);
  return status;
}
