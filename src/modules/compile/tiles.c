// Walks a range of a group's elements: as boxes, their planes, and then tiles that fit the cache.
#include "compute/span.h"
#include "modules/compile/group.h"

enum {
  // V8 optimises a loop only between calls.
  DIRECT_TILE = 16384,
  // No power of two, which would put all the strips in the same sets of the cache.
  STAGED_TILE = 1008,
};

typedef struct box {
  int32_t first[SYN_MAX_RANK], count[SYN_MAX_RANK];
} box;

typedef struct walk {
  const syn_group *group;
  const uintptr_t *origins;
  ptrdiff_t capacity; // of a strip, in elements
  char *scratch;
  syn_window plane[SYN_GROUP_OPERANDS];
} walk;

static void run_kernel(const syn_group *group, const syn_step *step, const syn_window *places,
                       ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t pitch) {
  v128_t repeated[SYN_MAX_INPUTS][SYN_BLOCK];
  syn_span_sizes sizes = {syn_places_of(group)[step->out].size};
  syn_map_run run = {.out = places[step->out].data};
  bool is_flat = true;
  for (int i = 0; i < step->count; i++) {
    const int32_t in = step->in[i];
    sizes.in[i] = step->sizes[i];
    for (int at = 0; in < 0 && at < sizes.in[i]; at++)
      repeated[i][at] = wasm_v128_load(syn_constants_of(group) + ~in);
    run.in[i] = in < 0 ? (const char *)repeated[i] : places[in].data;
    run.step[i] = in < 0 ? 0 : SYN_BLOCK * sizes.in[i];
    is_flat &= in < 0 || places[in].row_step == pitch * sizes.in[i];
  }
  for (;;) {
    syn_run_span(step->kernel, sizes, &run, is_flat ? (rows - 1) * pitch + cols : cols);
    if (is_flat || !--rows) return;
    run.out += places[step->out].row_step;
    for (int i = 0; i < step->count; i++)
      if (step->in[i] >= 0) run.in[i] += places[step->in[i]].row_step;
  }
}

static bool lies_right(const syn_group *group, const syn_place *place, syn_window window,
                       ptrdiff_t cols) {
  return !place->spacing || (window.col_step == place->size * place->spacing &&
                             (!group->joins_rows || window.row_step == cols * place->size));
}

static void run_tile(const walk *w, ptrdiff_t row, ptrdiff_t col, ptrdiff_t rows, ptrdiff_t cols) {
  const syn_group *group = w->group;
  const syn_place *places = syn_places_of(group);
  const ptrdiff_t count = group->joins_rows ? rows * cols : cols,
                  pitch = group->joins_rows ? cols : syn_round_up(cols, SYN_BLOCK);
  const bool is_padded = count < SYN_BLOCK || (group->is_in_place && count % SYN_BLOCK);
  syn_window windows[SYN_MAX_PLACES];
  uint64_t staged_outputs = 0;
  for (int32_t i = 0; i < group->places; i++) {
    const syn_place *place = places + i;
    const ptrdiff_t apart = place->size * place->spacing;
    syn_window strip = {w->scratch + place->slot * w->capacity, pitch * apart, apart};
    if (i >= group->operands) {
      windows[i] = strip;
      continue;
    }
    const syn_window own = windows[i] = syn_window_at(w->plane[i], row, col);
    if (!apart || (!is_padded && lies_right(group, place, own, cols))) continue;
    if (!own.row_step && !group->joins_rows) strip.row_step = 0;
    windows[i] = strip;
    // Where rows are joined, the first tile is the tallest, and has staged a repeated row for all.
    if (place->is_output)
      staged_outputs |= 1ULL << i;
    else if (!group->joins_rows || own.row_step || !row)
      syn_copy_2d(strip, own, strip.row_step ? rows : 1, cols, place->size);
  }
  const ptrdiff_t lines = group->joins_rows ? 1 : rows;
  const syn_step *step = syn_steps_of(group);
  for (const syn_step *end = step + group->steps; step != end; step++) {
    if (step->kernel)
      run_kernel(group, step, windows, lines, count, pitch);
    else
      step->loop(windows, lines, is_padded ? syn_round_up(count, SYN_BLOCK) : count,
                 syn_constants_of(group));
  }
  for (; staged_outputs; staged_outputs &= staged_outputs - 1) {
    const int i = __builtin_ctzll(staged_outputs);
    syn_copy_2d(syn_window_at(w->plane[i], row, col), windows[i], rows, cols, places[i].size);
  }
}

static void run_plane(const walk *w, ptrdiff_t first, ptrdiff_t rows, ptrdiff_t cols) {
  const syn_group *group = w->group;
  const ptrdiff_t ragged = cols % SYN_BLOCK;
  if (group->is_in_place && ragged && cols > SYN_BLOCK) {
    run_plane(w, first, rows, cols - ragged);
    run_plane(w, first + cols - ragged, rows, ragged);
    return;
  }
  bool is_direct = group->places == group->operands && cols >= SYN_BLOCK;
  for (int32_t i = 0; is_direct && i < group->operands; i++)
    is_direct = lies_right(group, syn_places_of(group) + i, w->plane[i], cols);
  const ptrdiff_t capacity = is_direct ? DIRECT_TILE : w->capacity;
  // Rows that are interleaved in memory go together, while they are in the cache.
  const bool is_tall = group->is_turned || group->row_axis > group->col_axis;
  const ptrdiff_t least_rows =
      is_tall ? syn_min(syn_min(rows, SYN_BLOCK), capacity / SYN_BLOCK) : 1;
  const ptrdiff_t parts = syn_ceil_div(cols, capacity / least_rows & -SYN_BLOCK);
  const ptrdiff_t width = syn_round_up(syn_ceil_div(cols, parts), SYN_BLOCK);
  ptrdiff_t height = capacity / (group->joins_rows ? cols : width);
  if (height > SYN_BLOCK) height &= -SYN_BLOCK;
  for (ptrdiff_t row = 0; row < rows; row += height) {
    for (ptrdiff_t col = 0; col < cols; col += width)
      run_tile(w, row, first + col, syn_min(height, rows - row), syn_min(width, cols - col));
  }
}

static uintptr_t address_at(const walk *w, int32_t operand, const int32_t *index) {
  const syn_place *place = syn_places_of(w->group) + operand;
  uintptr_t address = w->origins[operand];
  for (int32_t axis = 0; axis < w->group->rank; axis++)
    address += (uintptr_t)index[axis] * (uintptr_t)place->steps[axis];
  return address;
}

static void run_planes(walk *w, const box *part, uint64_t outside) {
  const syn_group *group = w->group;
  const int32_t rows = group->row_axis, cols = group->col_axis;
  box at = *part;
  for (int32_t axis = 0; axis >= 0;) {
    for (int32_t i = 0; i < group->operands; i++) {
      const syn_place *place = syn_places_of(group) + i;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      w->plane[i] =
          (syn_window){(char *)address_at(w, i, at.first), place->steps[rows], place->steps[cols]};
      if (outside >> i & 1)
        w->plane[i] = (syn_window){(char *)(syn_constants_of(group) + place->fill - 1)};
    }
    run_plane(w, 0, part->count[rows], part->count[cols]);
    for (axis = group->rank - 1; axis >= 0; axis--) {
      if (axis == rows || axis == cols) continue;
      if (++at.first[axis] < part->first[axis] + part->count[axis]) break;
      at.first[axis] = part->first[axis];
    }
  }
}

// Cuts the box until each padded operand is all inside its limits or all outside them.
static void run_box(walk *w, box part) {
  const syn_group *group = w->group;
  uint64_t outside = 0;
  for (int32_t i = 0; i < group->operands; i++) {
    const syn_place *place = syn_places_of(group) + i;
    for (int32_t edge = 0; place->fill && edge < 2 * group->rank; edge++) {
      const int32_t axis = edge / 2, limit = place->limits[axis][edge % 2];
      const int32_t before = limit - part.first[axis];
      if (before > 0 && before < part.count[axis]) {
        box rest = part;
        rest.first[axis] = limit;
        rest.count[axis] -= part.count[axis] = before;
        run_box(w, rest);
      }
      if ((before > 0) != edge % 2) outside |= 1ULL << i;
    }
  }
  run_planes(w, &part, outside);
}

void syn_run_range(const syn_group *group, const uintptr_t *origins, ptrdiff_t begin,
                   ptrdiff_t end) {
  _Alignas(64) char scratch[SYN_SCRATCH_BYTES];
  walk w;
  w.group = group;
  w.origins = origins;
  w.scratch = scratch;
  w.capacity = syn_min(SYN_SCRATCH_BYTES / group->strip_bytes & -SYN_BLOCK, STAGED_TILE);
  // Each box is the largest that starts at `begin`: whole in its inner axes, and part of one more.
  while (begin < end) {
    box part;
    ptrdiff_t size = 1, index = begin;
    bool is_whole = true;
    for (int32_t axis = group->rank - 1; axis >= 0; axis--) {
      const int32_t length = group->shape[axis], first = (int32_t)(index % length);
      part.first[axis] = first;
      part.count[axis] = is_whole ? (int32_t)syn_min(length - first, (end - begin) / size) : 1;
      is_whole &= part.count[axis] == length && (end - begin) / size >= length;
      size *= part.count[axis];
      index /= length;
    }
    run_box(&w, part);
    begin += size;
  }
}
