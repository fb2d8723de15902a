// The tensor value and its lifetime.
#ifndef SYNOR_TENSOR_H
#define SYNOR_TENSOR_H

#include <synor/dtype.h>

SYN_BEGIN_DECLS

#define SYN_MAX_RANK 8
// Bounds both the elements of a tensor and the bytes of its storage.
#define SYN_MAX_SIZE 2147483647

// For C: a list and its length, as two arguments: `syn_zeros(SYN_LIST(2, 3), SYN_FP32, &result)`.
#define SYN_LIST(...) (const int32_t[]){__VA_ARGS__}, SYN_LENGTH(__VA_ARGS__)
#define SYN_LENGTH(...) ((int32_t)(sizeof((const int32_t[]){__VA_ARGS__}) / sizeof(int32_t)))

// Reference-counted bytes, shared by a tensor and its views.
typedef struct syn_storage syn_storage;

// Element [i, j, ...] is number `offset + i * strides[0] + j * strides[1] + ...` from `base`.
//
// Every op ends with an `out` parameter. A zero-initialised `out` receives a new contiguous tensor,
// which the caller releases. Any other `out` must have exactly the result's shape and dtype, and is
// written as if all inputs had been read first.
typedef struct syn_tensor {
  syn_storage *storage; // NULL when the bytes are borrowed
  void *base;
  int32_t offset;
  syn_dtype dtype;
  int32_t is_number; // see syn_number
  int32_t rank;
  int32_t shape[SYN_MAX_RANK];
  int32_t strides[SYN_MAX_RANK]; // in elements; zero and negative are allowed
} syn_tensor;

// A second reference to the same elements. Assigning the struct makes none.
syn_tensor syn_retain(const syn_tensor *tensor);

// Drops this tensor's reference, and zeroes it. The last reference frees the storage. NULL and a
// zeroed tensor are ignored.
void syn_release(syn_tensor *tensor);

// Drops one reference by its handle alone. NULL is ignored.
void syn_storage_release(syn_storage *storage);

// The number of elements.
int32_t syn_size(const syn_tensor *tensor);

// The address of the first element.
void *syn_data(const syn_tensor *tensor);

// Whether the elements lie in row-major order with no gaps.
bool syn_is_contiguous(const syn_tensor *tensor);

// Fails when the tensor is read-only, or its elements may share memory as a broadcast view's do.
syn_status syn_check_writable(const syn_tensor *tensor);

// A plain number as an operand: it takes the other operand's dtype and does not widen the result.
// Borrows `value`, which is a double, an int64_t, a uint64_t or, for SYN_COMPLEX128, two doubles.
// A complex one beside a real tensor gives the complex dtype of that tensor's precision.
syn_tensor syn_number(const void *value, syn_dtype dtype);

// For C: a pointer to such a number, which lasts until the end of the enclosing block.
#define SYN_REAL(x) (&(syn_tensor){.base = &(double){x}, .dtype = SYN_FP64, .is_number = 1})
#define SYN_INTEGER(x) (&(syn_tensor){.base = &(int64_t){x}, .dtype = SYN_INT64, .is_number = 1})
#define SYN_COMPLEX_NUMBER(re, im)                                                                 \
  (&(syn_tensor){.base = (double[]){re, im}, .dtype = SYN_COMPLEX128, .is_number = 1})

SYN_END_DECLS

#endif
