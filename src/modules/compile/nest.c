// The loops of a group: which axes merge, which make up a tile, and how each operand is read.
#include "modules/compile/draft.h"

// Up to this many elements apart, a loop picks lanes by itself, which beats staging them.
enum { WIDEST_SPACING = 4 };

static bool is_whole(const syn_place *place, const syn_group *group, int32_t axis) {
  return place->limits[axis][0] <= 0 && place->limits[axis][1] >= group->shape[axis];
}

static void move_axis(syn_draft *draft, int32_t to, int32_t from, int32_t outer) {
  syn_group *group = &draft->group;
  for (syn_place *place = draft->places; place != draft->places + group->operands; place++) {
    place->steps[to] = place->steps[from];
    place->limits[to][0] = place->limits[from][0];
    place->limits[to][1] = place->limits[from][1] * outer;
  }
  group->shape[to] = group->shape[from] * outer;
}

static void merge_axes(syn_draft *draft) {
  syn_group *group = &draft->group;
  const syn_place *end = draft->places + group->operands;
  int32_t rank = 0;
  for (int32_t axis = 0; axis < group->rank; axis++) {
    bool merges = rank > 0;
    for (const syn_place *place = draft->places; merges && place != end; place++)
      merges = place->steps[rank - 1] == (int64_t)place->steps[axis] * group->shape[axis] &&
               is_whole(place, group, rank - 1) && is_whole(place, group, axis);
    rank += !merges;
    move_axis(draft, rank - 1, axis, merges ? group->shape[rank - 1] : 1);
  }
  for (; rank < 2; rank++) {
    if (rank) move_axis(draft, 1, 0, 1);
    group->shape[0] = 1;
    for (syn_place *place = draft->places; place != end; place++) {
      place->steps[0] = place->limits[0][0] = 0;
      place->limits[0][1] = 1;
    }
  }
  group->rank = rank;
}

// Short rows are best joined if every operand then lies dense or repeats one row. Otherwise, as
// for the coordinates of points, a longer axis gives the lanes.
static void choose_axes(syn_draft *draft) {
  syn_group *group = &draft->group;
  const int32_t last = group->rank - 1, width = group->shape[last];
  group->col_axis = last;
  group->row_axis = last - 1;
  if (width >= SYN_BLOCK) return;
  int32_t longer = last - 1;
  for (int32_t axis = last - 2; axis >= 0 && group->shape[longer] < SYN_BLOCK; axis--)
    if (group->shape[axis] > group->shape[longer]) longer = axis;
  bool is_dense = true;
  for (const syn_place *place = draft->places; place != draft->places + group->operands; place++)
    is_dense &= !place->steps[longer] ||
                (place->steps[last] == place->size && place->steps[longer] == width * place->size);
  group->joins_rows = is_dense || width > WIDEST_SPACING || group->shape[longer] < SYN_BLOCK;
  group->row_axis = group->joins_rows ? longer : last;
  group->col_axis = group->joins_rows ? last : longer;
}

static uint8_t spacing_of(const syn_group *group, const syn_place *place) {
  const ptrdiff_t step = place->steps[group->col_axis];
  if (place->is_output && !step) return 1;
  if (group->joins_rows) return step || place->steps[group->row_axis];
  return (uint8_t)(step >= 0 && step <= WIDEST_SPACING * place->size ? step / place->size : 1);
}

void syn_shape_nest(syn_draft *draft) {
  syn_group *group = &draft->group;
  merge_axes(draft);
  choose_axes(draft);
  const syn_place *end = draft->places + group->operands;
  for (syn_place *place = draft->places; place != end; place++) {
    const ptrdiff_t down = syn_abs(place->steps[group->row_axis]),
                    across = syn_abs(place->steps[group->col_axis]);
    place->spacing = spacing_of(group, place);
    group->is_turned |= down && down < across && across > WIDEST_SPACING * place->size;
    group->cost += across ? place->size : 0;
    for (const syn_place *other = draft->places; other != place; other++)
      group->is_in_place |= place->is_output != other->is_output && !group->closing.source.rank &&
                            other->buffer == place->buffer && other->offset == place->offset;
  }
}
