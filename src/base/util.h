// Small helpers that every layer uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For templates: arguments that are constants at the call, functions too, fold into the body.
#ifdef __OPTIMIZE__
#define SYN_INLINE static inline __attribute__((always_inline))
#else
#define SYN_INLINE static inline
#endif

// The build turns automatic unrolling off to save bytes; this asks for it on a constant loop.
#ifdef __clang__
#define SYN_UNROLL _Pragma("clang loop unroll(full)")
#else
#define SYN_UNROLL
#endif

// The bytes of the widest element, a complex128.
#define SYN_MAX_WIDTH 16

#define SYN_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline ptrdiff_t syn_min(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t syn_max(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static inline ptrdiff_t syn_abs(ptrdiff_t a) { return a < 0 ? -a : a; }

// Written so that it cannot overflow for any `a` of zero or more.
static inline ptrdiff_t syn_ceil_div(ptrdiff_t a, ptrdiff_t b) { return a ? (a - 1) / b + 1 : 0; }
static inline ptrdiff_t syn_round_up(ptrdiff_t a, ptrdiff_t b) { return syn_ceil_div(a, b) * b; }
