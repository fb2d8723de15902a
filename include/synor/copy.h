// Copies and conversions.
#ifndef SYNOR_COPY_H
#define SYNOR_COPY_H

#include <synor/tensor.h>

SYN_BEGIN_DECLS

// A copy as `dtype`. Floats round to nearest even. To an integer, values truncate and wrap, and
// NaN and infinities give 0. Complex numbers go only to a complex dtype, or to bool.
syn_status syn_cast(const syn_tensor *a, syn_dtype dtype, syn_tensor *out);

// A copy as the integer `dtype`. Values round to nearest even and stop at its limits; NaN gives 0.
syn_status syn_cast_saturating(const syn_tensor *a, syn_dtype dtype, syn_tensor *out);

// A contiguous copy.
syn_status syn_clone(const syn_tensor *a, syn_tensor *out);

// A second reference if the tensor is contiguous, and else a copy.
syn_status syn_contiguous(const syn_tensor *a, syn_tensor *result);

// Reads or writes one element through `value`, an element of `dtype`, cast as by syn_cast. `index`
// has one entry for each axis, from 0 up.
syn_status syn_get(const syn_tensor *a, const int32_t *index, int32_t count, syn_dtype dtype,
                   void *value);
syn_status syn_set(const syn_tensor *target, const int32_t *index, int32_t count, syn_dtype dtype,
                   const void *value);

// Broadcasts and casts `source` into `target`, however the two overlap. A syn_number must fit.
syn_status syn_assign(const syn_tensor *target, const syn_tensor *source);

// As syn_cast, on `count` adjacent elements of arrays that do not overlap.
syn_status syn_convert(const void *source, syn_dtype from, void *target, syn_dtype to,
                       size_t count);

// Fails, naming the value, when one of `count` finite elements would wrap in `to`.
syn_status syn_check_fits(const void *source, syn_dtype from, syn_dtype to, size_t count);

SYN_END_DECLS

#endif
