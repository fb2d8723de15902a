// What NumPy cannot show of DLPack; examples/c/numpy_dlpack.py has the rest.
#include "library/dlpack_abi.h"
#include "support/tensors.h"

static void count_deletion(syn_dl_managed *managed) { ++*(int *)managed->context; }

static syn_status import(syn_dl_managed *managed, syn_tensor *result) {
  return syn_from_dlpack((struct DLManagedTensorVersioned *)managed, result);
}

static void check_imports(void) {
  describe("imports");
  int16_t values[] = {9, 1, 2, 3, 4, 5, 6};
  int deleted = 0;
  syn_dl_managed good = {.major = 1, .minor = 3, .context = &deleted, .deleter = count_deletion};
  good.tensor =
      (syn_dl_tensor){values, SYN_DL_CPU, 0, 2, SYN_DL_INT, 16, 1, (int64_t[]){2, 3}, NULL, 2};
  syn_dl_managed bad[] = {good, good, good, good, good, good, good, good};
  bad[0].major = 2;
  bad[1].tensor.device_type = 2;
  bad[2].tensor.bits = 4;
  bad[3].tensor.rank = SYN_MAX_RANK + 1;
  bad[4].tensor.shape = (int64_t[]){2, 1LL << 32};
  bad[5].tensor.strides = (int64_t[]){1LL << 40, 1};
  bad[6].tensor.byte_offset = 1;
  bad[7].tensor.data = NULL;
  syn_tensor a = {0};
  for (size_t i = 0; i < SYN_COUNT(bad); i++) CHECK(import(&bad[i], &a) != SYN_OK && !a.storage);
  CHECK_OK(import(&good, &a));
  CHECK(syn_data(&a) == values + 1 && element(&a, 3).whole == 4 && deleted == 0);
  syn_release(&a);
  CHECK(deleted == 1);
}

static void check_exports(void) {
  describe("exports");
  syn_tensor a, wide;
  struct DLManagedTensorVersioned *managed;
  CHECK_OK(syn_ones(LIST(3), SYN_BF16, &a));
  CHECK_OK(syn_expand(&a, LIST(2, 3), &wide));
  CHECK_OK(syn_to_dlpack(&wide, &managed));
  syn_release(&a);
  syn_release(&wide);
  syn_dl_managed *exported = (syn_dl_managed *)managed;
  CHECK(exported->tensor.code == 4 && exported->tensor.bits == 16 && exported->flags == 1);
  CHECK(exported->tensor.strides[0] == 0 && ((const uint16_t *)exported->tensor.data)[2] == 0x3f80);
  exported->deleter(exported);

  CHECK_OK(syn_ones(LIST(3), SYN_INT4, &a));
  CHECK(syn_to_dlpack(&a, &managed) == SYN_ERROR_DTYPE);
  syn_release(&a);
  a = new_tensor(SYN_FP32, LIST(3), ROW_MAJOR, any_term);
  CHECK(syn_to_dlpack(&a, &managed) == SYN_ERROR_ARGUMENT);
}

// Exports the 2 x 2 tensor `a`, releases it, and writes to every element of the export.
static void check_writable(syn_tensor *a, uint64_t flags, const float *expected) {
  struct DLManagedTensorVersioned *managed;
  CHECK_OK(syn_to_dlpack_writable(a, &managed));
  syn_dl_managed *exported = (syn_dl_managed *)managed;
  float *values = exported->tensor.data;
  const int64_t *strides = exported->tensor.strides;
  CHECK(exported->flags == flags && (values == syn_data(a)) == !flags);
  CHECK(strides[0] > 0 && strides[1] > 0);
  syn_release(a);
  for (int i = 0; i < 4; i++) {
    float *item = &values[i / 2 * strides[0] + i % 2 * strides[1]];
    CHECK(*item == expected[i]);
    *item = 0;
  }
  exported->deleter(exported);
}

static void check_writable_exports(void) {
  describe("writable exports");
  float values[] = {1, 2, 3, 4};
  const syn_layout square = {SYN_SHAPE(2, 2)}, row = {SYN_SHAPE(2)};
  syn_tensor a, view;
  CHECK_OK(syn_wrap_const(values, sizeof values, SYN_FP32, &square, NULL, NULL, &a));
  check_writable(&a, SYN_DL_IS_COPIED, (float[]){1, 2, 3, 4});

  CHECK_OK(syn_wrap(values, sizeof values, SYN_FP32, &row, NULL, NULL, &a));
  CHECK_OK(syn_expand(&a, LIST(2, 2), &view));
  syn_release(&a);
  check_writable(&view, SYN_DL_IS_COPIED, (float[]){1, 2, 1, 2});

  CHECK_OK(syn_wrap(values, sizeof values, SYN_FP32, &square, NULL, NULL, &a));
  CHECK_OK(syn_flip(&a, LIST(1), &view));
  check_writable(&view, SYN_DL_IS_COPIED, (float[]){2, 1, 4, 3});
  CHECK_OK(syn_transpose(&a, 0, 1, &view));
  syn_release(&a);
  check_writable(&view, 0, (float[]){1, 3, 2, 4});
  CHECK(values[1] == 0);
}

void test_library_dlpack(void) {
  check_imports();
  check_exports();
  check_writable_exports();
}
