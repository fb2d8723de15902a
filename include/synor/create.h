// Making tensors. Each function overwrites `*result` without releasing it.
#ifndef SYNOR_CREATE_H
#define SYNOR_CREATE_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// Makes this thread's later calls refuse to allocate a tensor of more than `bytes`, whether a
// result or a temporary, or as much scratch space beyond 1 MiB a thread. The default is
// SYN_MAX_SIZE.
void syn_set_size_limit(int32_t bytes);

// A contiguous layout with no bytes behind it; checks the shape and the limits.
syn_status syn_describe(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result);

// Uninitialised elements, for a caller who writes them all.
syn_status syn_allocate(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result);

syn_status syn_zeros(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result);
syn_status syn_ones(const int32_t *shape, int32_t rank, syn_dtype dtype, syn_tensor *result);

// `value`, a syn_number that must fit `dtype`, in every element.
syn_status syn_full(const int32_t *shape, int32_t rank, const syn_tensor *value, syn_dtype dtype,
                    syn_tensor *result);

// From `start` up to but not including `stop`. All three are syn_numbers.
syn_status syn_arange(const syn_tensor *start, const syn_tensor *stop, const syn_tensor *step,
                      syn_dtype dtype, syn_tensor *result);

// `count` evenly spaced values, both ends included. Integers are rounded down.
syn_status syn_linspace(double start, double stop, int32_t count, syn_dtype dtype,
                        syn_tensor *result);

// The identity matrix.
syn_status syn_eye(int32_t size, syn_dtype dtype, syn_tensor *result);

SYN_END_DECLS

#endif
