// The binary layout of DLPack 1.x, under names of our own so that it can meet DLPack's header.
#pragma once

#include <stdint.h>

enum { SYN_DL_MAJOR = 1, SYN_DL_READ_ONLY = 1, SYN_DL_IS_COPIED = 2 };
enum { SYN_DL_CPU = 1, SYN_DL_CUDA_HOST = 3, SYN_DL_ROCM_HOST = 11 };
enum {
  SYN_DL_INT = 0,
  SYN_DL_UINT = 1,
  SYN_DL_FLOAT = 2,
  SYN_DL_BFLOAT = 4,
  SYN_DL_COMPLEX = 5,
  SYN_DL_BOOL = 6
};

typedef struct syn_dl_tensor {
  void *data;
  int32_t device_type, device_id;
  int32_t rank;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides; // in elements; NULL strides are row-major
  uint64_t byte_offset;
} syn_dl_tensor;

typedef struct syn_dl_managed {
  uint32_t major, minor;
  void *context;
  void (*deleter)(struct syn_dl_managed *self);
  uint64_t flags;
  syn_dl_tensor tensor;
} syn_dl_managed;
