// Random drafts: the modules that they emit, and their tiles and reductions against the plain ops.
#include "kernels/compare.h"
#include "modules/compile/draft.h"
#include "support/tensors.h"

#include <stdlib.h>
#include <string.h>

enum { UNARY_OPS = SYN_BITWISE_NOT + 1, BINARY_OPS = SYN_SHIFT_RIGHT + 1 };

typedef struct operand {
  int32_t value;
  syn_dtype dtype;
} operand;

static syn_draft *draft;
static syn_tensor recorder;
static int32_t shape[4], rank;

#define PICK(array) ((array)[random_below((int)SYN_COUNT(array))])

// Complex numbers never join a group.
static syn_dtype any_dtype(void) { return (syn_dtype)random_below(SYN_COMPLEX64); }

// A group has no axis of size 1.
static void open_draft(int32_t nodes, int32_t most) {
  static const int32_t sizes[] = {2, 3, 4, 5, 15, 16, 17, 33, 70, 1030, 17000};
  rank = 0;
  for (int32_t tries = 1 + random_below(4), size = 1; tries--;) {
    const int32_t length = PICK(sizes);
    if (size * length <= most) size *= shape[rank++] = length;
  }
  // It outlives free_buffers, which a large draft has to call along the way.
  draft = malloc((size_t)syn_draft_bytes(nodes));
  if (!draft) abort();
  memset(draft, 0xa5, (size_t)syn_draft_bytes(nodes));
  syn_draft_open(draft, shape, rank, &recorder);
}

static syn_tensor stand_in(operand of) {
  static double unread;
  return (syn_tensor){.base = &unread, .dtype = of.dtype, .offset = of.value};
}

static layout any_layout(void) {
  const layout order = (layout)random_below(LAYOUT_COUNT);
  return !rank || (rank < 2 && order == TRANSPOSED) ? ROW_MAJOR : order;
}

static syn_tensor any_input(syn_dtype dtype) {
  int32_t own[4];
  for (int32_t axis = 0; axis < rank; axis++) own[axis] = random_below(5) ? shape[axis] : 1;
  syn_tensor tensor = new_tensor(dtype, own, rank, any_layout(), any_fraction);
  for (int32_t axis = 0; axis < rank; axis++) {
    if (own[axis] == 1) tensor.strides[axis] = 0;
    tensor.shape[axis] = shape[axis];
  }
  return tensor;
}

// Gives the value, and in `dense` the elements that the load stands for.
static operand load_any(const syn_tensor *tensor, int32_t buffer, syn_tensor *dense) {
  const syn_dtype dtype = tensor->dtype;
  const bool is_limited = !random_below(4);
  int32_t limits[8];
  for (ptrdiff_t axis = 0; axis < rank; axis++) {
    limits[2 * axis] = is_limited ? random_below(3) : 0;
    limits[2 * axis + 1] = shape[axis] - (is_limited ? random_below(3) : 0);
  }
  const syn_tensor fill = new_tensor(dtype, shape, 0, ROW_MAJOR, any_fraction);
  *dense = new_tensor(dtype, shape, rank, ROW_MAJOR, any_fraction);
  for (int32_t at = 0, size = syn_size(dense); at < size; at++) {
    bool exists = true;
    for (ptrdiff_t axis = rank - 1, rest = at; axis >= 0; rest /= shape[axis--])
      exists &= rest % shape[axis] >= limits[2 * axis] && rest % shape[axis] < limits[2 * axis + 1];
    store(dtype, dense->base, at, exists ? element(tensor, at) : element(&fill, 0));
  }
  const int32_t beyond = is_limited ? syn_draft_constant(draft, &fill) : 0;
  return (operand){syn_draft_load(draft, tensor, buffer, 0, is_limited ? limits : NULL, beyond),
                   dtype};
}

enum { UNARY, WHERE, BINARY };

// The native build's public functions check `out`, and so would refuse a recorder.
static syn_status apply(int form, int op, const syn_tensor *in, syn_tensor *out) {
  const syn_tensor *inputs[] = {in, in + 1, in + 2};
  if (form == UNARY)
    return syn_apply(syn_unary_info((syn_unary_op)(op % UNARY_OPS)), inputs, 1, out);
  if (form >= BINARY)
    return syn_apply(syn_binary_info((syn_binary_op)(op % BINARY_OPS)), inputs, 2, out);
  const syn_dtype dtype = in[1].dtype;
  const syn_typing typing = {
      syn_where_kernels[dtype], dtype, dtype, dtype, {SYN_BOOL, dtype, dtype}};
  return syn_apply_typed(&typing, inputs, 3, out);
}

// An op that refuses its dtypes gives its first operand.
static operand any_node(const operand *in) {
  const int form = random_below(7), op = random_below(1000);
  if (form == 6) {
    const syn_dtype to = any_dtype();
    return (operand){syn_draft_cast(draft, in->value, in->dtype, to), to};
  }
  if (form == 5 && (in->dtype == SYN_FP32 || in->dtype == SYN_FP64)) {
    int32_t terms[SYN_SHORT_SUM];
    for (int i = 0; i < SYN_SHORT_SUM; i++)
      terms[i] = in[in[i % 3].dtype == in->dtype ? i % 3 : 0].value;
    return (operand){syn_draft_sum(draft, terms, 2 + op % 7, random_below(2)), in->dtype};
  }
  syn_tensor real[3], stand_ins[3], result = {0};
  for (int i = 0; i < 3; i++) {
    real[i] = new_tensor(in[i].dtype, shape, 0, ROW_MAJOR, any_term);
    stand_ins[i] = stand_in(in[i]);
  }
  if (apply(form, op, real, &result) != SYN_OK) return *in;
  const syn_dtype dtype = result.dtype;
  syn_release(&result);
  if (form >= BINARY && !random_below(4)) stand_ins[1] = real[1];
  CHECK_OK(apply(form, op, stand_ins, &recorder));
  CHECK(draft->values[syn_draft_latest(draft)].is_mask ||
        draft->values[syn_draft_latest(draft)].size == syn_width(dtype));
  return (operand){syn_draft_latest(draft), dtype};
}

static int32_t read_number(const uint8_t *bytes, int32_t *at) {
  int32_t number = 0;
  for (int shift = 0;; shift += 7) {
    number |= (bytes[*at] & 0x7f) << shift;
    if (bytes[(*at)++] < 0x80) return number;
  }
}

// Types, imports, functions, elements and code, which is one body up to the module's end.
static void check_module(const uint8_t *bytes, int32_t length) {
  static const uint8_t sections[] = {1, 2, 3, 9, 10};
  CHECK(!memcmp(bytes, "\0asm\1\0\0\0", 8));
  int32_t at = 8, contents = 0;
  EACH(uint8_t, section, sections) {
    CHECK(at < length && bytes[at] == *section);
    at++;
    const int32_t size = read_number(bytes, &at);
    contents = at;
    at += size;
  }
  CHECK(at == length && bytes[length - 1] == 0x0b && bytes[contents] == 1);
  contents++;
  const int32_t body = read_number(bytes, &contents);
  CHECK(contents + body == length);
}

static const syn_group *packed(void) {
  char *bytes = new_buffer(syn_draft_pack(draft, NULL));
  syn_draft_pack(draft, bytes);
  return (const syn_group *)bytes;
}

static void check_emitting(bool is_full) {
  const int32_t nodes = is_full ? SYN_GROUP_NODES : 1 + random_below(12);
  const int32_t loads = 1 + random_below(is_full ? SYN_GROUP_OPERANDS - 1 : 4);
  const int32_t stores = is_full ? SYN_GROUP_OPERANDS - loads : 1 + random_below(3);
  open_draft(nodes, 200);
  operand pool[SYN_GROUP_NODES + SYN_GROUP_OPERANDS];
  int32_t count = 0;
  while (count < loads) {
    syn_tensor dense, tensor = any_input(random_below(3) ? any_dtype() : SYN_FP32);
    pool[count] = load_any(&tensor, count, &dense);
    count++;
    free_buffers();
  }
  for (; count < loads + nodes; count++) {
    operand in[3];
    for (int i = 0; i < 3; i++) in[i] = pool[random_below(count)];
    pool[count] = any_node(in);
    free_buffers();
  }
  for (int32_t i = 0; i < stores; i++) {
    const operand of = pool[i ? random_below(count) : count - 1];
    const syn_tensor out = new_tensor(of.dtype, shape, rank, any_layout(), any_term);
    syn_draft_store(draft, &out, loads + i, 0, of.value);
    free_buffers();
  }
  const int32_t steps = syn_draft_close(draft);
  for (int32_t step = 0; step < steps; step++) {
    const bool is_shared = random_below(2);
    const int32_t length = syn_draft_emit(draft, step, is_shared, NULL);
    CHECK(length || step < steps - 1);
    if (!length) continue;
    uint8_t *bytes = (uint8_t *)new_buffer(length);
    CHECK(syn_draft_emit(draft, step, is_shared, bytes) == length);
    check_module(bytes, length);
    free_buffers();
  }
  const syn_group *group = packed();
  CHECK(group->places <= SYN_MAX_PLACES && group->strip_bytes * SYN_BLOCK <= SYN_SCRATCH_BYTES);
  CHECK((const char *)(syn_constants_of(group) + draft->constants) ==
        (const char *)group + group->bytes);
}

// The last loop of a draft whose ops are all kernels: it only stores.
static void store_outputs(const syn_window *windows, ptrdiff_t rows, ptrdiff_t cols,
                          const void *constants) {
  (void)constants;
  CHECK(cols >= SYN_BLOCK);
  const int32_t to = draft->group.operands - 1, from = draft->values[draft->stored[to]].place;
  const ptrdiff_t size = draft->places[to].size;
  for (ptrdiff_t row = 0; row < rows; row++)
    for (ptrdiff_t col = 0; col < cols; col++)
      memmove(windows[to].data + row * windows[to].row_step +
                  col * size * draft->places[to].spacing,
              windows[from].data + row * windows[from].row_step +
                  col * size * draft->places[from].spacing,
              (size_t)size);
}

// Picks adjacent axes, on the terms of canDrawOnGroup in js/compile. False if these do not serve.
static bool pick_axes(int32_t *axes, int32_t *count) {
  if (!rank) return false;
  const int32_t first = random_below(rank);
  int32_t length = 1, inner = 1;
  *count = 1 + random_below(rank - first);
  for (int32_t axis = first; axis < rank; axis++) {
    axes[axis - first] = axis;
    *(axis < first + *count ? &length : &inner) *= shape[axis];
  }
  return inner == 1 || inner >= 16 || length >= 32;
}

static void check_running(void) {
  static const syn_reduce_op reductions[] = {SYN_SUM, SYN_MEAN, SYN_MIN, SYN_MAX, SYN_NORM};
  const syn_dtype dtype = random_below(2) ? SYN_FP32 : SYN_FP64;
  open_draft(2, random_below(8) ? 3000 : 60000);
  syn_tensor inputs[2], dense[2], stand_ins[3], angle = {0}, wave = {0}, totals = {0};
  for (int i = 0; i < 2; i++) {
    inputs[i] = any_input(dtype);
    stand_ins[i] = stand_in(load_any(inputs + i, i, dense + i));
  }
  // Without ops, the result is the second load.
  const syn_tensor *expected = dense + 1;
  int32_t result = stand_ins[1].offset;
  if (random_below(3)) {
    CHECK_OK(syn_binary(SYN_ATAN2, dense, dense + 1, &angle));
    CHECK_OK(syn_unary(SYN_TANH, &angle, &wave));
    CHECK_OK(apply(BINARY, SYN_ATAN2, stand_ins, &recorder));
    stand_ins[0].offset = syn_draft_latest(draft);
    CHECK_OK(apply(UNARY, SYN_TANH, stand_ins, &recorder));
    result = syn_draft_latest(draft);
    expected = &wave;
  }
  syn_tensor out = new_tensor(dtype, shape, rank, any_layout(), any_term);
  int32_t axes[4];
  syn_reduce_options options = {axes};
  if (random_below(2) && pick_axes(axes, &options.axis_count)) {
    const syn_reduce_op op = PICK(reductions);
    CHECK_OK(syn_reduce(op, expected, &options, &totals));
    out = new_tensor(dtype, totals.shape, totals.rank, ROW_MAJOR, any_term);
    syn_draft_reduce(draft, result, dense, op, &options, &out, 2, 0);
    expected = &totals;
  } else {
    bool is_writable = !random_below(3);
    for (int32_t axis = 0; axis < rank; axis++) is_writable &= inputs[0].strides[axis] != 0;
    if (is_writable) out = inputs[0];
    syn_draft_store(draft, &out, is_writable ? 0 : 2, 0, result);
  }
  const int32_t steps = syn_draft_close(draft);
  if (steps) draft->steps[steps - 1].loop = store_outputs;
  char *const buffers[] = {inputs[0].base, inputs[1].base, out.base};
  CHECK_OK(syn_run_groups((const char *)packed(), 1, buffers));
  for (int32_t at = 0, size = syn_size(&out); at < size; at++)
    CHECK_VALUE(dtype, element(&out, at), element(expected, at));
  syn_release(&angle);
  syn_release(&wave);
  syn_release(&totals);
}

void test_modules_compile(void) {
  for (int i = 0; i < 1000; i++) {
    describe("emitting draft %d", i);
    check_emitting(i % 25 == 0);
    free(draft);
    free_buffers();
    describe("running draft %d", i);
    check_running();
    free(draft);
    free_buffers();
  }
}
