// Cuts a draft into steps: each kernel is one, and so is each stretch of instructions between them.
// A value that a later step needs gets a strip of scratch space.
#include "modules/compile/draft.h"

enum { KERNEL_COST = 40 };

static bool is_computed(const syn_value *value) { return value->source > SYN_CONSTANT; }

static void number_steps(syn_draft *draft) {
  syn_group *group = &draft->group;
  bool is_in_loop = false;
  for (syn_value *value = draft->values + 1; value != draft->values + draft->count; value++) {
    if (!is_computed(value)) continue;
    const bool is_called = value->source == SYN_CALLED;
    if (is_called || !is_in_loop) draft->steps[group->steps++] = (syn_step){0};
    is_in_loop = !is_called;
    value->step = value->last_step = group->steps - 1;
    value->place = -1;
    group->cost += is_called ? KERNEL_COST : value->size / 2;
    for (int i = 0; i < value->count; i++) {
      syn_value *arg = &draft->values[value->args[i]];
      arg->last_step = value->step;
      // A kernel reads only adjacent elements.
      if (is_called && arg->source == SYN_LOADED) draft->places[arg->place].spacing = 1;
    }
  }
  // The last loop does all the stores, so that none comes before a load of the same place.
  if (!is_in_loop) draft->steps[group->steps++] = (syn_step){0};
  for (int32_t i = 0; i < group->operands; i++)
    if (draft->places[i].is_output) draft->values[draft->stored[i]].last_step = group->steps - 1;
}

// A strip is not reused in the step that last reads it, as a ragged row repeats some columns.
static void give_strips(syn_draft *draft) {
  syn_group *group = &draft->group;
  int32_t last_steps[SYN_MAX_PLACES];
  for (syn_value *value = draft->values + 1; value != draft->values + draft->count; value++) {
    if (!is_computed(value) || (value->last_step == value->step && value->source != SYN_CALLED))
      continue;
    int32_t place = group->operands;
    while (place < group->places &&
           (last_steps[place] >= value->step || draft->places[place].size != value->size))
      place++;
    if (place == group->places)
      draft->places[group->places++] = (syn_place){.size = value->size, .spacing = 1};
    last_steps[place] = value->last_step;
    value->place = place;
    if (value->source != SYN_CALLED) continue;
    syn_step *step = &draft->steps[value->step];
    *step = (syn_step){NULL, value->kernel, (int16_t)place, value->count};
    for (int i = 0; i < value->count; i++) {
      const syn_value *arg = &draft->values[value->args[i]];
      step->in[i] = (int16_t)(arg->source == SYN_CONSTANT ? ~arg->place : arg->place);
      step->sizes[i] = arg->size;
    }
  }
}

int32_t syn_draft_close(syn_draft *draft) {
  syn_group *group = &draft->group;
  group->places = group->operands;
  draft->steps = (syn_step *)(draft->values + draft->count);
  if (!group->closing.is_stored) {
    syn_shape_nest(draft);
    number_steps(draft);
    give_strips(draft);
  }
  for (syn_place *place = draft->places; place != draft->places + group->places; place++) {
    place->slot = (int16_t)group->strip_bytes;
    group->strip_bytes += place->size * place->spacing;
  }
  const size_t bytes = sizeof(syn_group) + (size_t)group->places * sizeof(syn_place) +
                       (size_t)group->steps * sizeof(syn_step) +
                       (size_t)draft->constants * sizeof(syn_constant);
  group->bytes = (ptrdiff_t)bytes;
  return group->steps;
}
