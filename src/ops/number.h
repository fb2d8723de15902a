// Plain numbers as operands: which dtype they take, and whether they fit it.
#pragma once

#include "base/util.h"
#include <synor/tensor.h>

// Room for one element of any dtype.
typedef union syn_element {
  uint64_t words[2];
  uint64_t bits;
  double real;
} syn_element;

// Of a complex number, the real part.
double syn_number_value(const syn_tensor *number);

bool syn_number_is_whole(const syn_tensor *number);

// The number's low 64 bits, once truncated.
uint64_t syn_number_bits(const syn_tensor *number);

// How far whole number `high` is above `low`, exactly; false if it is not above it.
bool syn_number_distance(const syn_tensor *low, const syn_tensor *high, uint64_t *distance);

// Whether the number, once truncated, is within an integer dtype's range. All fit a float, and
// range says nothing of complex numbers.
bool syn_number_fits(const syn_tensor *number, syn_dtype dtype);

// Fails if it does not fit, or would lose its imaginary part.
syn_status syn_check_number(const syn_tensor *number, syn_dtype dtype);

// The same for each of `count` adjacent elements.
syn_status syn_check_numbers(const void *source, syn_dtype from, syn_dtype to, ptrdiff_t count);

// The number as a 0-d tensor of `dtype`, whose bytes are `element`.
syn_tensor syn_number_as(const syn_tensor *number, syn_dtype dtype, syn_element *element);

// The dtype that a mix of tensors and numbers computes in.
syn_status syn_common_dtype(const syn_tensor *const *operands, int count, syn_dtype *dtype);
