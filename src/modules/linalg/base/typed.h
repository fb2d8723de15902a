// The names that a template may use. Only each_dtype.h includes this, once in a file for each
// dtype.
//
//   IS_COMPLEX, IS_DOUBLE    0 or 1, for #if
//   T, R, V                  an element, its real type, and a vector of LANES elements
//   NAME(f)                  f with the dtype's suffix
//   REALS(op)                the intrinsic on lanes of R, as in REALS(add)(a, b)
//   t_…                      make, re, im, conj, add, sub, mul, div, abs1, from and to syn_scalar
//   v_…                      load, store, splat, add, sub, mul, conj, sum; factor and times
#include "base/simd.h"
#include "modules/linalg/base/scalar.h"

#ifndef SYN_EACH_DTYPE
#define SYN_EACH_REAL(f) f##_f32, f##_f64
#define SYN_EACH_DTYPE(f) f##_f32, f##_f64, f##_c64, f##_c128
#define T NAME(element)
#define R NAME(real)
#define V v128_t
#define FACTOR NAME(factor)
#define LANES (SYN_VECTOR / (ptrdiff_t)sizeof(T))
#define t_make NAME(t_make)
#define t_re NAME(t_re)
#define t_im NAME(t_im)
#define t_conj(a) t_make(t_re(a), -t_im(a))
#define t_add(a, b) t_make(t_re(a) + t_re(b), t_im(a) + t_im(b))
#define t_sub(a, b) t_make(t_re(a) - t_re(b), t_im(a) - t_im(b))
#define t_mul NAME(t_mul)
#define t_div NAME(t_div)
#define t_abs1 NAME(t_abs1)
#define t_from(scalar) t_make((R)(scalar).re, (R)(scalar).im)
#define t_to NAME(t_to)
#define v_load wasm_v128_load
#define v_store wasm_v128_store
#define v_add REALS(add)
#define v_sub REALS(sub)
#define v_splat NAME(v_splat)
#define v_swap_parts NAME(v_swap_parts)
#define v_conj NAME(v_conj)
#define v_mul NAME(v_mul)
#define v_sum NAME(v_sum)
#define v_factor NAME(v_factor)
#define v_times NAME(v_times)
#endif

#if IS_COMPLEX && IS_DOUBLE
#define NAME(f) f##_c128
#elif IS_COMPLEX
#define NAME(f) f##_c64
#elif IS_DOUBLE
#define NAME(f) f##_f64
#else
#define NAME(f) f##_f32
#endif

#if IS_DOUBLE
#define REALS(op) wasm_f64x2_##op
typedef double R;
#else
#define REALS(op) wasm_f32x4_##op
typedef float R;
#endif

// A scalar that is ready to multiply many vectors.
typedef struct FACTOR {
  V re, im;
} FACTOR;

#if IS_COMPLEX
typedef struct T {
  R re, im;
} T;

SYN_INLINE T t_make(R re, R im) { return (T){re, im}; }
SYN_INLINE R t_re(T a) { return a.re; }
SYN_INLINE R t_im(T a) { return a.im; }
SYN_INLINE R t_abs1(T a) { return (R)(fabs(a.re) + fabs(a.im)); }
SYN_INLINE T t_mul(T a, T b) { return (T){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
SYN_INLINE T t_div(T a, T b) {
  const syn_scalar quotient = syn_scalar_div((syn_scalar){a.re, a.im}, (syn_scalar){b.re, b.im});
  return t_from(quotient);
}
#if IS_DOUBLE
SYN_INLINE V v_splat(T a) { return wasm_f64x2_make(a.re, a.im); }
SYN_INLINE V v_swap_parts(V a) { return wasm_i64x2_shuffle(a, a, 1, 0); }
#else
SYN_INLINE V v_splat(T a) { return wasm_f32x4_make(a.re, a.im, a.re, a.im); }
SYN_INLINE V v_swap_parts(V a) { return wasm_i32x4_shuffle(a, a, 1, 0, 3, 2); }
#endif
SYN_INLINE V v_conj(V a) { return wasm_v128_xor(a, v_splat((T){0, (R)-0.0})); }
SYN_INLINE FACTOR v_factor(T a) { return (FACTOR){REALS(splat)(a.re), v_splat((T){-a.im, a.im})}; }
SYN_INLINE V v_times(FACTOR a, V b) {
  return v_add(REALS(mul)(a.re, b), REALS(mul)(a.im, v_swap_parts(b)));
}
SYN_INLINE V v_mul(V a, V b) {
#if IS_DOUBLE
  const V re = wasm_i64x2_shuffle(a, a, 0, 0), im = wasm_i64x2_shuffle(a, a, 1, 1);
#else
  const V re = wasm_i32x4_shuffle(a, a, 0, 0, 2, 2), im = wasm_i32x4_shuffle(a, a, 1, 1, 3, 3);
#endif
  return v_times((FACTOR){re, wasm_v128_xor(im, v_splat((T){(R)-0.0, 0}))}, b);
}
#else
typedef R T;

SYN_INLINE T t_make(R re, R im) { return (void)im, re; }
SYN_INLINE R t_re(T a) { return a; }
SYN_INLINE R t_im(T a) { return (void)a, 0; }
SYN_INLINE R t_abs1(T a) { return (R)fabs(a); }
SYN_INLINE T t_mul(T a, T b) { return a * b; }
SYN_INLINE T t_div(T a, T b) { return a / b; }
SYN_INLINE V v_splat(T a) { return REALS(splat)(a); }
SYN_INLINE V v_conj(V a) { return a; }
SYN_INLINE FACTOR v_factor(T a) { return (FACTOR){v_splat(a), v_splat(0)}; }
SYN_INLINE V v_times(FACTOR a, V b) { return REALS(mul)(a.re, b); }
SYN_INLINE V v_mul(V a, V b) { return REALS(mul)(a, b); }
#endif

SYN_INLINE syn_scalar t_to(T a) { return (syn_scalar){t_re(a), t_im(a)}; }

// The sum of a vector's elements.
SYN_INLINE T v_sum(V a) {
  if (LANES > 1) a = v_add(a, syn_high_half(a));
  if (LANES > 2) a = v_add(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1));
  return t_make(REALS(extract_lane)(a, 0), REALS(extract_lane)(a, 1));
}

#include SYN_TEMPLATE

#undef NAME
#undef REALS
