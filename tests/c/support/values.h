// Elements of any real dtype in scalar C, sharing no arithmetic with the engine.
#pragma once

#include "base/dtype.h"
#include "support/check.h"

// ops/complex.c has the complex ones.
#define EACH_DTYPE(dtype) for (syn_dtype dtype = SYN_BOOL; dtype < SYN_COMPLEX64; dtype++)

// Floats use `real`. Other dtypes use `whole`, in two's complement.
typedef struct value {
  uint64_t whole;
  double real;
} value;

static inline value small_value(int n) { return (value){(uint64_t)(int64_t)n, n}; }
static inline value plus(value a, value b) { return (value){a.whole + b.whole, a.real + b.real}; }
static inline value times(value a, value b) { return (value){a.whole * b.whole, a.real * b.real}; }

value load(syn_dtype dtype, const void *elements, ptrdiff_t index);

// Integers wrap, and floats round to nearest even.
void store(syn_dtype dtype, void *elements, ptrdiff_t index, value v);

// What `v` is after a store and a load.
value stored(syn_dtype dtype, value v);

// The rules of syn_cast.
value converted(syn_dtype from, syn_dtype to, value v);

bool is_less(syn_dtype dtype, value a, value b);
bool is_equal(syn_dtype dtype, value a, value b);

// NaN in either gives NaN, and a tie gives `a`.
value least(syn_dtype dtype, value a, value b);
value greatest(syn_dtype dtype, value a, value b);

// Fails unless `got` is `want` as stored. Zeros differ by sign, and all NaNs are alike.
#define CHECK_VALUE(dtype, got, want) check_value(dtype, got, want, __FILE__, __LINE__)
void check_value(syn_dtype dtype, value got, value want, const char *file, int line);

typedef value value_source(syn_dtype dtype);

// From the whole range, with many limits, ties and special values.
value any_value(syn_dtype dtype);
// Any integer, or a float from -1 to 1. Sums of these round, so a change of order shows.
value any_fraction(syn_dtype dtype);

// Values whose sums, or products, are exact in any order, so that results need no tolerance.
value any_term(syn_dtype dtype);
value any_factor(syn_dtype dtype);

// As any_value, but NaN is rare enough to leave most long runs with an extreme to find.
value any_contender(syn_dtype dtype);

char *new_values(syn_dtype dtype, ptrdiff_t count, value_source *source);
