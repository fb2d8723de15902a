#include <synor/copy.h>
#include <synor/dlpack.h>

#include "base/dtype.h"
#include "base/storage.h"
#include "layout/strides.h"
#include "library/dlpack_abi.h"
#include "library/layout.h"
#include "ops/arguments.h"

static uint8_t code_of(syn_dtype dtype) {
  if (dtype == SYN_BOOL) return SYN_DL_BOOL;
  if (dtype == SYN_BF16) return SYN_DL_BFLOAT;
  if (syn_is_float(dtype)) return SYN_DL_FLOAT;
  if (syn_is_complex(dtype)) return SYN_DL_COMPLEX;
  return syn_is_signed(dtype) ? SYN_DL_INT : SYN_DL_UINT;
}

static syn_status read_dtype(const syn_dl_tensor *source, syn_dtype *dtype) {
  for (int i = 0; i < SYN_DTYPE_COUNT && source->lanes == 1; i++) {
    *dtype = (syn_dtype)i;
    if (i != SYN_INT4 && code_of(*dtype) == source->code && 8 * syn_width(*dtype) == source->bits)
      return SYN_OK;
  }
  return SYN_FAIL(DTYPE,
                  "no dtype has DLPack's code %d with %d bits and %d lanes; convert it first",
                  source->code, source->bits, source->lanes);
}

static syn_status narrow(const char *name, int64_t value, int32_t *narrowed) {
  if (value < -SYN_MAX_SIZE || value > SYN_MAX_SIZE)
    return SYN_FAIL(SHAPE, "%s %l is past the limit of %d", name, value, SYN_MAX_SIZE);
  *narrowed = (int32_t)value;
  return SYN_OK;
}

static syn_status check_readable(const syn_dl_managed *managed) {
  if (managed->major != SYN_DL_MAJOR)
    return SYN_FAIL(ARGUMENT, "needs DLPack 1.x, not major version %u", (uint64_t)managed->major);
  const syn_dl_tensor *source = &managed->tensor;
  const int32_t device = source->device_type;
  if (device != SYN_DL_CPU && device != SYN_DL_CUDA_HOST && device != SYN_DL_ROCM_HOST)
    return SYN_FAIL(ARGUMENT, "device type %d is not the CPU; copy the tensor there first", device);
  SYN_EXPECT({"shape", source->shape, SYN_ROLE_ARRAY, source->rank});
  return syn_check_rank(source->rank);
}

static void hand_back(void *data, void *context) {
  syn_dl_managed *managed = context;
  (void)data;
  if (managed->deleter) managed->deleter(managed);
}

syn_status syn_from_dlpack(struct DLManagedTensorVersioned *managed, syn_tensor *result) {
  SYN_BEGIN("from_dlpack", POINTER(managed), RESULT(result));
  const syn_dl_managed *given = (const syn_dl_managed *)managed;
  const syn_dl_tensor *source = &given->tensor;
  SYN_TRY(check_readable(given));
  syn_dtype dtype = SYN_BOOL;
  SYN_TRY(read_dtype(source, &dtype));
  int32_t shape[SYN_MAX_RANK] = {0}, strides[SYN_MAX_RANK] = {0};
  for (int i = 0; i < source->rank; i++) {
    SYN_TRY(narrow("size", source->shape[i], &shape[i]));
    if (source->strides && shape[i] > 1) SYN_TRY(narrow("stride", source->strides[i], &strides[i]));
  }
  const syn_layout layout = {shape, source->rank, NULL, source->strides ? strides : NULL};
  syn_tensor placed;
  size_t span;
  SYN_TRY(syn_read_layout(&layout, dtype, &placed, &span));
  char *start = NULL;
  if (span && source->data)
    start = (char *)source->data + source->byte_offset - placed.offset * syn_width(dtype);
  SYN_TRY(
      syn_wrap(start, span * syn_dtype_size(dtype), dtype, &layout, hand_back, managed, result));
  result->storage->is_read_only = given->flags & SYN_DL_READ_ONLY;
  return SYN_OK;
}

typedef struct exported {
  syn_dl_managed managed;
  syn_storage *own, *elements;
  int64_t shape[SYN_MAX_RANK], strides[SYN_MAX_RANK];
} exported;

static void release_export(syn_dl_managed *managed) {
  const exported *record = managed->context;
  syn_storage_release(record->elements);
  syn_storage_release(record->own);
}

static syn_status check_exportable(const syn_tensor *a) {
  if (a->dtype == SYN_INT4) return SYN_FAIL(DTYPE, "DLPack has no int4 of one byte; cast to int8");
  if (!a->storage) return SYN_FAIL(ARGUMENT, "the tensor has no storage; make it with syn_wrap");
  return SYN_OK;
}

static bool is_read_only(const syn_tensor *a) {
  return a->storage->is_read_only || syn_may_overlap_itself(a);
}

static bool has_negative_stride(const syn_tensor *a) {
  for (int i = 0; i < a->rank; i++)
    if (a->strides[i] < 0) return true;
  return false;
}

static syn_status share(const syn_tensor *a, uint64_t flags,
                        struct DLManagedTensorVersioned **managed) {
  syn_storage *own;
  void *bytes;
  SYN_TRY(syn_storage_new(sizeof(exported), &own, &bytes));
  exported *record = bytes;
  *record = (exported){.own = own, .elements = syn_retain(a).storage};
  record->managed = (syn_dl_managed){
      .major = SYN_DL_MAJOR, .context = record, .deleter = release_export, .flags = flags};
  record->managed.tensor = (syn_dl_tensor){.data = syn_size(a) ? syn_data(a) : NULL,
                                           .device_type = SYN_DL_CPU,
                                           .rank = a->rank,
                                           .code = code_of(a->dtype),
                                           .bits = (uint8_t)(8 * syn_width(a->dtype)),
                                           .lanes = 1,
                                           .shape = record->shape,
                                           .strides = record->strides};
  for (int i = 0; i < a->rank; i++) {
    record->shape[i] = a->shape[i];
    record->strides[i] = a->strides[i];
  }
  *managed = (struct DLManagedTensorVersioned *)&record->managed;
  return SYN_OK;
}

syn_status syn_to_dlpack(const syn_tensor *a, struct DLManagedTensorVersioned **managed) {
  SYN_BEGIN("to_dlpack", TENSOR(a), POINTER(managed));
  SYN_TRY(check_exportable(a));
  return share(a, is_read_only(a) ? SYN_DL_READ_ONLY : 0, managed);
}

syn_status syn_to_dlpack_writable(const syn_tensor *a, struct DLManagedTensorVersioned **managed) {
  SYN_BEGIN("to_dlpack_writable", TENSOR(a), POINTER(managed));
  SYN_TRY(check_exportable(a));
  if (!is_read_only(a) && !has_negative_stride(a)) return share(a, 0, managed);
  syn_tensor copy = {0};
  SYN_TRY(syn_clone(a, &copy));
  const syn_status status = share(&copy, SYN_DL_IS_COPIED, managed);
  syn_release(&copy);
  return status;
}
