// The message formatter, and that failures name the op and the values at fault.
#include "base/error.h"

#include "support/tensors.h"
#include <string.h>

#define CHECK_FAILS(call, code, op, detail) check_failure(call, SYN_ERROR_##code, op ": ", detail)

static void check_failure(syn_status status, syn_status expected, const char *op,
                          const char *detail) {
  describe("wanted \"%s\" and \"%s\" in \"%s\"", op, detail, syn_last_error());
  CHECK(status == expected);
  CHECK(strncmp(syn_last_error(), op, strlen(op)) == 0);
  CHECK(strstr(syn_last_error(), detail) != NULL);
}

static bool message_is(const char *expected) {
  describe("%s", syn_last_error());
  return strcmp(syn_last_error(), expected) == 0;
}

static void check_formats(void) {
  syn_begin("op");
  syn_set_error("%d %d %l %u", 0, INT32_MIN, INT64_MIN, UINT64_MAX);
  CHECK(message_is("op: 0 -2147483648 -9223372036854775808 18446744073709551615"));
  syn_set_error("%s %t %S %T", "text", SYN_BF16, LIST(10, -1), &(syn_tensor){0});
  CHECK(message_is("op: text bf16 [10,-1] []"));
  syn_set_error("%S", (const int32_t[17]){0}, 17);
  CHECK(message_is("op: [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,...]"));
  char long_text[2000] = {0};
  memset(long_text, 'x', sizeof long_text - 1);
  syn_set_error("%s", long_text);
  CHECK(strncmp(syn_last_error(), "op: xxx", 7) == 0 &&
        strlen(syn_last_error()) < strlen(long_text));
}

void test_base_error(void) {
  check_formats();
  const syn_tensor a = new_tensor(SYN_FP32, LIST(2, 3), ROW_MAJOR, any_term);
  const syn_tensor empty = new_tensor(SYN_FP32, LIST(0), ROW_MAJOR, any_term);
  const syn_tensor wide = new_tensor(SYN_UINT64, LIST(4), ROW_MAJOR, any_term);
  syn_tensor bytes = new_tensor(SYN_INT8, LIST(4), ROW_MAJOR, any_term), out = {0};
  const double large = 300;
  const syn_tensor number = syn_number(&large, SYN_FP64);
  const syn_slice_spec past_end = {SYN_SLICE_INDEX, 2}, no_step = {SYN_SLICE_RANGE, 0, 1, 0};

  CHECK_FAILS(syn_matmul(&a, &a, &out), SHAPE, "matmul", "[2,3] by [2,3]");
  CHECK_FAILS(syn_binary(SYN_ADD, &a, &bytes, &out), SHAPE, "add", "[2,3] with [4]");
  CHECK_FAILS(syn_binary(SYN_MUL, &bytes, &wide, &out), DTYPE, "mul", "int8 and uint64");
  CHECK_FAILS(syn_unary(SYN_NEG, &a, &bytes), SHAPE, "neg", "out has shape [4]");
  CHECK_FAILS(syn_cumsum(&bytes, 0, &bytes), DTYPE, "cumsum", "out is int8");
  CHECK_FAILS(syn_cast(&a, (syn_dtype)16, &out), DTYPE, "cast", "16 is not a dtype");
  CHECK_FAILS(syn_full(LIST(2), &number, SYN_INT8, &out), DTYPE, "full", "300 does not fit int8");
  CHECK_FAILS(syn_allocate(LIST(2, -3), SYN_FP32, &out), SHAPE, "allocate", "[2,-3]");
  CHECK_FAILS(syn_reduce(SYN_MAX, &empty, &(syn_reduce_options){0}, &out), SHAPE, "max", "empty");
  CHECK_FAILS(syn_sort(&a, 2, &out), INDEX, "sort", "axis 2");
  CHECK_FAILS(syn_topk(&a, 4, 1, &out, &(syn_tensor){0}), ARGUMENT, "topk", "k is 4");
  CHECK_FAILS(syn_slice(&a, &past_end, 1, &out), INDEX, "slice", "index 2");
  CHECK_FAILS(syn_slice(&a, &no_step, 1, &out), ARGUMENT, "slice", "step");
  CHECK_FAILS(syn_permute(&a, LIST(1, -1), &out), ARGUMENT, "permute", "[1,-1]");
  CHECK_FAILS(syn_squeeze(&a, LIST(0), &out), SHAPE, "squeeze", "size 2");
  CHECK_FAILS(syn_expand(&a, LIST(4, 3), &out), SHAPE, "expand", "[2,3] to [4,3]");
  CHECK_FAILS(syn_unfold(&a, 1, 4, 1, &out), SHAPE, "unfold", "window of 4");
  describe("failures leave `out` alone");
  CHECK(!out.base && !out.storage && out.rank == 0);
}
