#include "modules/compile/draft.h"

#include "base/dtype.h"
#include "layout/strides.h"

// Three operands of four casts each, the op, and the casts of its result.
enum { VALUES_PER_NODE = 32 };

int32_t syn_draft_bytes(int32_t nodes) {
  const ptrdiff_t values = (nodes + 1) * VALUES_PER_NODE + 4 * SYN_GROUP_OPERANDS;
  return (int32_t)(sizeof(syn_draft) + (size_t)values * (sizeof(syn_value) + sizeof(syn_step)));
}

void syn_draft_open(syn_draft *draft, const int32_t *shape, int32_t rank, syn_tensor *recorder) {
  draft->recorder = (syn_recorder){syn_lower_call};
  draft->group = (syn_group){.rank = rank, .size = 1};
  for (int32_t axis = 0; axis < rank; axis++)
    draft->group.size *= draft->group.shape[axis] = shape[axis];
  draft->count = 1;
  draft->constants = 0;
  *recorder = syn_recording_to(&draft->recorder);
}

int32_t syn_draft_latest(const syn_draft *draft) { return draft->latest; }

int32_t syn_add_value(syn_draft *draft, const syn_value *value) {
  draft->values[draft->count] = *value;
  return draft->count++;
}

int32_t syn_draft_constant(syn_draft *draft, const syn_tensor *element) {
  const ptrdiff_t size = syn_width(element->dtype);
  syn_value value = {SYN_CONSTANT, (uint8_t)size};
  for (ptrdiff_t at = 0; at < SYN_VECTOR; at += size)
    syn_copy_bytes(value.constant.bytes + at, syn_data(element), size);
  const v128_t lanes = wasm_v128_load(&value.constant);
  for (int32_t i = 1; i < draft->count; i++) {
    const syn_value *known = &draft->values[i];
    if (known->source == SYN_CONSTANT && known->size == size &&
        !wasm_v128_any_true(wasm_v128_xor(lanes, wasm_v128_load(&known->constant))))
      return i;
  }
  value.place = draft->constants++;
  return syn_add_value(draft, &value);
}

static syn_place *add_operand(syn_draft *draft, const syn_tensor *layout, int32_t buffer,
                              int32_t bytes) {
  const ptrdiff_t size = syn_width(layout->dtype);
  syn_place *place = &draft->places[draft->group.operands++];
  // A limited operand may start far outside its buffer, and then the sums wrap.
  *place = (syn_place){buffer, (ptrdiff_t)((size_t)bytes + (size_t)layout->offset * (size_t)size),
                       .size = (uint8_t)size};
  for (int32_t axis = 0; axis < layout->rank; axis++) {
    place->steps[axis] = layout->strides[axis] * size;
    place->limits[axis][1] = layout->shape[axis];
  }
  return place;
}

int32_t syn_draft_load(syn_draft *draft, const syn_tensor *layout, int32_t buffer, int32_t bytes,
                       const int32_t *limits, int32_t fill) {
  syn_place *place = add_operand(draft, layout, buffer, bytes);
  if (limits) {
    syn_copy_bytes(place->limits, limits, (ptrdiff_t)8 * layout->rank);
    place->fill = (int16_t)(draft->values[fill].place + 1);
  }
  return syn_add_value(draft,
                       &(syn_value){SYN_LOADED, place->size, .place = draft->group.operands - 1});
}

void syn_draft_store(syn_draft *draft, const syn_tensor *layout, int32_t buffer, int32_t bytes,
                     int32_t value) {
  draft->stored[draft->group.operands] = syn_as_stored(draft, value);
  add_operand(draft, layout, buffer, bytes)->is_output = true;
}

// The reduction reads the lines of a few interleaved totals one by one, so they are made that way.
static void turn_if_narrow(syn_closing *closing, syn_tensor *made) {
  enum { LONGEST_LEAF = 16384 };
  const syn_tensor *source = &closing->source;
  ptrdiff_t length = 1, inner = 1;
  for (int32_t axis = 0; axis < source->rank; axis++) {
    bool is_reduced = !closing->axis_count;
    for (int32_t i = 0; i < closing->axis_count; i++) is_reduced |= closing->axes[i] == axis;
    if (is_reduced)
      length *= source->shape[axis];
    else if (length > 1)
      inner *= source->shape[axis];
  }
  if (inner == 1 || inner >= SYN_BLOCK) return;
  closing->pitch = syn_min(length, LONGEST_LEAF);
  for (int32_t axis = 0; axis < made->rank; axis++) {
    const ptrdiff_t stride = made->strides[axis];
    made->strides[axis] = (int32_t)(stride < inner ? stride * closing->pitch : stride / inner);
  }
}

void syn_draft_reduce(syn_draft *draft, int32_t value, const syn_tensor *source, syn_reduce_op op,
                      const syn_reduce_options *options, const syn_tensor *totals, int32_t buffer,
                      int32_t bytes) {
  syn_group *group = &draft->group;
  syn_closing *closing = &group->closing;
  *closing = (syn_closing){*source,
                           *totals,
                           op,
                           .axis_count = options->axis_count,
                           options->ddof,
                           options->keep_dims,
                           .buffer = buffer,
                           bytes};
  for (int32_t i = 0; i < options->axis_count; i++) closing->axes[i] = options->axes[i];
  syn_tensor made = {.dtype = source->dtype, .rank = group->rank};
  syn_copy_bytes(made.shape, group->shape, sizeof made.shape);
  syn_row_major_strides(made.shape, made.rank, made.strides);
  const syn_value *last = &draft->values[value];
  closing->is_stored = last->source == SYN_LOADED && !draft->places[last->place].fill;
  for (int32_t axis = 0; closing->is_stored && axis < made.rank; axis++)
    closing->is_stored =
        draft->places[last->place].steps[axis] == (ptrdiff_t)made.strides[axis] * last->size;
  if (closing->is_stored) {
    // Any other load was overwritten.
    draft->places[0] = draft->places[last->place];
    group->operands = 1;
    return;
  }
  turn_if_narrow(closing, &made);
  syn_draft_store(draft, &made, 0, 0, value);
}

void syn_draft_bind(syn_draft *draft, int32_t step, int32_t slot) {
  draft->steps[step].loop = (syn_fused_loop *)(uintptr_t)slot; // NOLINT(performance-no-int-to-ptr)
}

int32_t syn_draft_pack(const syn_draft *draft, char *bytes) {
  const syn_group *group = &draft->group;
  if (!bytes) return (int32_t)group->bytes;
  syn_group *packed = (syn_group *)bytes;
  *packed = *group;
  syn_copy_bytes(packed + 1, draft->places, group->places * (ptrdiff_t)sizeof(syn_place));
  syn_copy_bytes((void *)syn_steps_of(packed), draft->steps,
                 group->steps * (ptrdiff_t)sizeof(syn_step));
  for (const syn_value *value = draft->values + 1; value != draft->values + draft->count; value++)
    if (value->source == SYN_CONSTANT)
      ((syn_constant *)syn_constants_of(packed))[value->place] = value->constant;
  return (int32_t)group->bytes;
}
