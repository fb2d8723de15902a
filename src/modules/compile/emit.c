// Writes one step of a draft as a loop over a tile. Sizes, steps and constants are its arguments,
// so the bytes depend only on the expression, and groups of other shapes share them.
#include "modules/compile/draft.h"
#include "modules/compile/opcodes.h"
#include "modules/compile/writer.h"

// The parameters and the locals. Each place then has two: its row's address, and its column's.
enum { PLACES, ROWS, LAST_COL, CONSTANTS, COL, NEXT_COL, FIRST_ADDRESS };
// Of a syn_window in wasm, whatever this is compiled for.
enum { WINDOW_BYTES = 12, ROW_STEP_AT = 4 };

typedef struct emitter {
  syn_writer out;
  syn_draft *draft;
  int32_t step;
  ptrdiff_t lanes, vectors; // in a vector, and vectors in a turn of the loop
  int32_t first_vector, spare;
  bool is_used[SYN_MAX_PLACES];
} emitter;

static bool is_own(const emitter *e, const syn_value *value) {
  return value->source > SYN_CONSTANT && value->step == e->step;
}

static bool is_last(const emitter *e) { return e->step == e->draft->group.steps - 1; }

static ptrdiff_t local_of(const emitter *e, const syn_value *value, ptrdiff_t vector) {
  return e->first_vector + value->local * e->vectors + (value->is_uniform ? 0 : vector);
}

static void get(emitter *e, int32_t value, ptrdiff_t vector) {
  syn_put(&e->out, SYN_GET, local_of(e, &e->draft->values[value], vector));
}

static void op(emitter *e, int opcode) { syn_put_vector_op(&e->out, opcode); }

static void access(emitter *e, int opcode, ptrdiff_t offset) {
  op(e, opcode);
  syn_put(&e->out, 0, offset);
}

static int log2_of(ptrdiff_t bytes) { return __builtin_ctz((unsigned)bytes); }

static void load_low(emitter *e, ptrdiff_t bytes, ptrdiff_t offset) {
  access(e, bytes == SYN_VECTOR ? SYN_LOAD : SYN_LOAD_SPLAT + log2_of(bytes), offset);
}

// Picks four 32-bit words of two vectors; each hexadecimal digit of `words` is one, the last first.
static void shuffle(emitter *e, int words) {
  op(e, SYN_SHUFFLE);
  for (int i = 0; i < SYN_VECTOR; i++) syn_put_byte(&e->out, (words >> (i & 12) & 7) * 4 + i % 4);
}

static void load(emitter *e, int32_t index, ptrdiff_t vector) {
  const syn_place *place = &e->draft->places[index];
  const ptrdiff_t address = FIRST_ADDRESS + 2 * index + 1, apart = place->size * place->spacing;
  const ptrdiff_t offset = vector * e->lanes * apart;
  const bool is_paired = place->size == 4 && e->lanes == 4 && place->spacing < 4;
  const ptrdiff_t loads = place->spacing == 1 ? 1 : is_paired ? 1 : e->lanes;
  for (ptrdiff_t i = 0; i < loads; i++) syn_put(&e->out, SYN_GET, address);
  if (place->spacing == 1) {
    load_low(e, e->lanes * place->size, offset);
  } else if (is_paired) {
    // The second vector ends with the last element wanted.
    access(e, SYN_LOAD, offset);
    syn_put(&e->out, SYN_GET, address);
    access(e, SYN_LOAD, offset + 3 * apart - 12);
    shuffle(e, place->spacing == 2 ? 0x7520 : 0x7430);
  } else {
    load_low(e, place->size, offset);
    for (ptrdiff_t lane = 1; lane < loads; lane++) {
      access(e, SYN_LOAD_LANE + log2_of(place->size), offset + lane * apart);
      syn_put_byte(&e->out, (int)lane);
    }
  }
}

static void store(emitter *e, int32_t index, int32_t value) {
  const syn_place *place = &e->draft->places[index];
  const ptrdiff_t together = place->spacing == 1 ? e->lanes : 1, bytes = together * place->size;
  for (ptrdiff_t at = 0; at < e->vectors * e->lanes; at += together) {
    syn_put(&e->out, SYN_GET, FIRST_ADDRESS + 2 * index + 1);
    get(e, value, at / e->lanes);
    access(e, bytes == SYN_VECTOR ? SYN_STORE : SYN_STORE_LANE + log2_of(bytes),
           at * place->size * place->spacing);
    if (bytes < SYN_VECTOR) syn_put_byte(&e->out, (int)(at % e->lanes));
  }
}

static void with_double(emitter *e, int opcode, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  op(e, SYN_VECTOR_CONST);
  for (int i = 0; i < SYN_VECTOR; i++) syn_put_byte(&e->out, (int)(bits >> i % 8 * 8 & 0xff));
  op(e, opcode);
}

// What statistics.c does with a total that is not finite: fp32 adds in fp64, and fp64 scaled down.
static void add_carefully(emitter *e, const syn_value *sum, ptrdiff_t vector) {
  for (int half = 0; half < 8 / sum->size; half++) {
    for (int i = 1; i < sum->count; i++) {
      get(e, sum->args[i], vector);
      if (half) {
        get(e, sum->args[i], vector);
        shuffle(e, 0x3232);
      }
      if (sum->size == 4)
        op(e, SYN_PROMOTE);
      else
        with_double(e, SYN_F64_MUL, 0x1p-600);
      if (i > 1) op(e, SYN_F64_ADD);
    }
    if (sum->opcode) with_double(e, SYN_F64_DIV, sum->count - 1);
    if (sum->size == 4)
      op(e, SYN_DEMOTE);
    else
      with_double(e, SYN_F64_DIV, 0x1p-600);
  }
  if (sum->size == 4) shuffle(e, 0x5410);
}

// Less itself, a finite total has no bit set.
static void mend(emitter *e, const syn_value *sum, ptrdiff_t vectors) {
  for (ptrdiff_t vector = 0; vector < vectors; vector++) {
    get(e, sum->args[0], vector);
    syn_put(&e->out, SYN_TEE, local_of(e, sum, vector));
    get(e, sum->args[0], vector);
    op(e, sum->size == 4 ? SYN_F32_SUB : SYN_F64_SUB);
    if (vector) op(e, SYN_OR);
  }
  op(e, SYN_ANY_TRUE);
  syn_put_byte(&e->out, SYN_IF);
  syn_put_byte(&e->out, SYN_NO_RESULT);
  for (ptrdiff_t vector = 0; vector < vectors; vector++) {
    add_carefully(e, sum, vector);
    for (int i = 0; i < 3; i++) get(e, sum->args[0], vector);
    op(e, sum->size == 4 ? SYN_F32_SUB : SYN_F64_SUB);
    syn_put(&e->out, SYN_TEE, e->spare);
    syn_put(&e->out, SYN_GET, e->spare);
    op(e, sum->size == 4 ? SYN_F32_NE : SYN_F64_NE);
    op(e, SYN_BITSELECT);
    syn_put(&e->out, SYN_SET, local_of(e, sum, vector));
  }
  syn_put_byte(&e->out, SYN_END);
}

static void compute(emitter *e, const syn_value *value) {
  const ptrdiff_t vectors = value->is_uniform ? 1 : e->vectors;
  if (is_own(e, value) && value->source == SYN_MENDED_SUM) {
    mend(e, value, vectors);
    return;
  }
  for (ptrdiff_t vector = 0; vector < vectors; vector++) {
    if (is_own(e, value)) {
      for (int i = 0; i < value->count; i++) get(e, value->args[i], vector);
      if (value->opcode == SYN_SHUFFLE)
        shuffle(e, 0x2020);
      else
        op(e, value->opcode);
    } else if (value->source == SYN_CONSTANT) {
      syn_put(&e->out, SYN_GET, CONSTANTS);
      access(e, SYN_LOAD, value->place * SYN_VECTOR);
    } else if (value->is_uniform) {
      syn_put(&e->out, SYN_GET, FIRST_ADDRESS + 2 * value->place);
      load_low(e, value->size, 0);
    } else {
      load(e, value->place, vector);
    }
    syn_put(&e->out, SYN_SET, local_of(e, value, vector));
  }
}

// The values that a loop uses, in the order in which it needs them.
typedef struct agenda {
  int32_t count;
  int32_t *values;
} agenda;

static void need(emitter *e, agenda *list, int32_t index) {
  syn_value *value = &e->draft->values[index];
  if (value->local < 0) {
    value->is_uniform = value->source == SYN_CONSTANT || is_own(e, value) ||
                        !e->draft->places[value->place].spacing;
    for (int i = 0; is_own(e, value) && i < value->count; i++)
      value->is_uniform &= e->draft->values[value->args[i]].is_uniform;
    if (value->source != SYN_CONSTANT && value->place >= 0) e->is_used[value->place] = true;
    e->lanes = syn_min(e->lanes, SYN_VECTOR / value->size);
    list->values[value->local = list->count++] = index;
  }
  value->last_use = list->count;
}

static void list_values(emitter *e, agenda *list) {
  syn_draft *draft = e->draft;
  for (int32_t i = 1; i < draft->count; i++) draft->values[i].local = -1;
  for (int32_t i = 1; i < draft->count; i++) {
    const syn_value *value = &draft->values[i];
    if (!is_own(e, value)) continue;
    for (int arg = 0; arg < value->count; arg++) need(e, list, value->args[arg]);
    need(e, list, i);
  }
  for (int32_t i = 0; is_last(e) && i < draft->group.operands; i++) {
    if (!draft->places[i].is_output) continue;
    need(e, list, draft->stored[i]);
    e->is_used[i] = true;
  }
}

// Several vectors at a time hide the wait for each result, as long as the registers hold them.
static ptrdiff_t count_vectors(const emitter *e, const agenda *list) {
  int32_t most = 0;
  for (int32_t at = 0; at < list->count; at++) {
    int32_t live = 0;
    for (int32_t i = 0; i <= at; i++) {
      const syn_value *value = &e->draft->values[list->values[i]];
      live += !value->is_uniform && value->last_use > at + 1;
    }
    if (live > most) most = live;
  }
  return syn_min(most <= 3 ? 4 : 2, SYN_BLOCK / e->lanes);
}

typedef enum moment { AT_START, AT_COLUMN, AT_NEXT_ROW } moment;

static void set_addresses(emitter *e, moment now) {
  syn_writer *out = &e->out;
  for (int32_t i = 0; i < e->draft->group.places; i++) {
    const ptrdiff_t row = FIRST_ADDRESS + 2 * i,
                    apart = e->draft->places[i].size * e->draft->places[i].spacing;
    if (!e->is_used[i] || (now == AT_COLUMN && !apart)) continue;
    syn_put(out, SYN_GET, now == AT_COLUMN ? COL : PLACES);
    if (now == AT_COLUMN) {
      syn_put(out, SYN_I32_CONST, apart);
      syn_put_byte(out, SYN_I32_MUL);
    } else {
      syn_put(out, SYN_I32_LOAD, 2);
      syn_put_number(out, i * WINDOW_BYTES + (now == AT_START ? 0 : ROW_STEP_AT));
    }
    if (now != AT_START) {
      syn_put(out, SYN_GET, row);
      syn_put_byte(out, SYN_I32_ADD);
    }
    syn_put(out, SYN_SET, row + (now == AT_COLUMN));
  }
}

static void put_all(emitter *e, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) syn_put_byte(&e->out, bytes[i]);
}

#define PUT(...) put_all(e, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static void write_loop(emitter *e, const agenda *list) {
  const syn_draft *draft = e->draft;
  const uint8_t turn = (uint8_t)(e->lanes * e->vectors);
  PUT(SYN_GET, LAST_COL, SYN_I32_CONST, turn, SYN_I32_SUB, SYN_SET, LAST_COL);
  set_addresses(e, AT_START);
  PUT(SYN_LOOP, SYN_NO_RESULT, SYN_I32_CONST, 0, SYN_SET, COL);
  for (int32_t i = 0; i < list->count; i++)
    if (draft->values[list->values[i]].is_uniform) compute(e, &draft->values[list->values[i]]);
  PUT(SYN_LOOP, SYN_NO_RESULT);
  set_addresses(e, AT_COLUMN);
  for (int32_t i = 0; i < list->count; i++) {
    const syn_value *value = &draft->values[list->values[i]];
    if (!value->is_uniform) compute(e, value);
    if (is_own(e, value) && value->place >= 0) store(e, value->place, list->values[i]);
  }
  for (int32_t i = 0; is_last(e) && i < draft->group.operands; i++)
    if (draft->places[i].is_output) store(e, i, draft->stored[i]);
  // Unless this was the last turn, go on with min(col + turn, last).
  PUT(SYN_GET, COL, SYN_GET, LAST_COL, SYN_I32_NE, SYN_GET, COL, SYN_I32_CONST, turn, SYN_I32_ADD,
      SYN_TEE, NEXT_COL, SYN_GET, LAST_COL, SYN_GET, NEXT_COL, SYN_GET, LAST_COL, SYN_I32_LT,
      SYN_PICK_ONE, SYN_SET, COL, SYN_BR_IF, 0, SYN_END);
  set_addresses(e, AT_NEXT_ROW);
  PUT(SYN_GET, ROWS, SYN_I32_CONST, 1, SYN_I32_SUB, SYN_TEE, ROWS, SYN_BR_IF, 0, SYN_END, SYN_END);
}

int32_t syn_draft_emit(syn_draft *draft, int32_t step, bool is_shared, uint8_t *bytes) {
  if (draft->steps[step].kernel) return 0;
  emitter own = {{bytes}, draft, step, SYN_VECTOR}, *e = &own;
  // The draft has room for a step for each value, and most of that is unused.
  agenda list = {0, (int32_t *)(draft->steps + draft->group.steps)};
  list_values(e, &list);
  e->vectors = count_vectors(e, &list);
  e->spare = FIRST_ADDRESS + 2 * draft->group.places;
  e->first_vector = e->spare + 1;
  const int32_t body = syn_begin_module(&e->out, is_shared);
  syn_put(&e->out, 2, e->spare - COL);
  syn_put(&e->out, 0x7f, 1 + list.count * e->vectors);
  syn_put_byte(&e->out, 0x7b);
  write_loop(e, &list);
  syn_end_module(&e->out, body);
  return e->out.length;
}
