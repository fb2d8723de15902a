#include "modules/grad/kernels/chain.h"

#include "kernels/elementary.h"

#define ABSORBING(type, a, b)                                                                      \
  ((type)wasm_v128_and((v128_t)((type)(a) * (type)(b)),                                            \
                       (v128_t)(((type)(a) != 0) & ((type)(b) != 0))))

// Each of the four real products absorbs, so an infinite real factor leaves a zero part zero.
SYN_INLINE v128_t times_conjugate_64(v128_t a, v128_t b) {
  const v128_t re = wasm_i32x4_shuffle(b, b, 0, 0, 2, 2), im = wasm_i32x4_shuffle(b, b, 1, 1, 3, 3);
  const v128_t turned =
      wasm_v128_xor(wasm_i32x4_shuffle(a, a, 1, 0, 3, 2), wasm_i64x2_splat(INT64_MIN));
  return (v128_t)(ABSORBING(syn_f32, a, re) + ABSORBING(syn_f32, turned, im));
}

SYN_INLINE v128_t times_conjugate_128(v128_t a, v128_t b) {
  const v128_t re = wasm_i64x2_shuffle(b, b, 0, 0), im = wasm_i64x2_shuffle(b, b, 1, 1);
  const v128_t turned =
      wasm_v128_xor(wasm_i64x2_shuffle(a, a, 1, 0), wasm_i64x2_const(0, INT64_MIN));
  return (v128_t)(ABSORBING(syn_f64, a, re) + ABSORBING(syn_f64, turned, im));
}

SYN_BINARY(chain_f32, 4, (v128_t)ABSORBING(syn_f32, a, b))
SYN_COMPACT_BINARY(chain_f64, 8, (v128_t)ABSORBING(syn_f64, a, b))
SYN_COMPACT_BINARY(chain_c64, 8, times_conjugate_64(a, b))
SYN_COMPACT_BINARY(chain_c128, 16, times_conjugate_128(a, b))
syn_kernel_table syn_chain_kernels = {
    SYN_FLOATS(chain), [SYN_COMPLEX64] = chain_c64, [SYN_COMPLEX128] = chain_c128};

#define LOG2_E 1.44269504f

// Each activation is x times a symmetric distribution's function, so its slopes at x and -x add up
// to 1. These give the slope at -size, which is the one that must not be lost in a sum.

// 2^-x, and 0 from 126.5 up.
SYN_INLINE syn_f32 halved(syn_f32 times) {
  return syn_rough_exp2_f32(-syn_at_most_f32(times, 127));
}

// For x sigmoid(gate). `rate` is x times the gate's own slope.
SYN_INLINE syn_f32 gated_tail(syn_f32 gate, syn_f32 rate) {
  const syn_f32 small = halved(gate * LOG2_E), share = 1 / (1 + small);
  return small * share * (1 - rate * share);
}

SYN_INLINE syn_f32 silu_tail(syn_f32 size) { return gated_tail(size, size); }

SYN_INLINE syn_f32 gelu_tanh_tail(syn_f32 size) {
  const syn_f32 linear = size * 1.59576912f, cubic = size * size * (size * 0.0713548163f);
  return gated_tail(linear + cubic, linear + 3 * cubic);
}

// The normal tail is the density times a polynomial (Abramowitz and Stegun, 26.2.17, good to
// 7.5e-8), so one exponential serves both terms.
SYN_INLINE syn_f32 gelu_tail(syn_f32 size) {
  const syn_f32 t = 1 / (1 + 0.2316419f * size);
  const syn_f32 ratio = t * SYN_POLYNOMIAL_F32(t, 1.330274429f, -1.821255978f, 1.781477937f,
                                               -0.356563782f, 0.31938153f);
  return halved(size * size * (LOG2_E / 2)) * ((ratio - size) * 0.39894228f);
}

// Every tail is 0 at a size of 100, where infinity would make it NaN.
#define SLOPE(name)                                                                                \
  SYN_INLINE syn_f32 name##_at(syn_f32 x) {                                                        \
    const syn_f32 tail = name##_tail(syn_at_most_f32(syn_abs_f32(x), 100));                        \
    return SYN_SELECT(x > 0, 1 - tail, tail);                                                      \
  }                                                                                                \
  SYN_COMPACT_UNARY(name##_slope, 4, (v128_t)name##_at((syn_f32)a))
SLOPE(silu)
SLOPE(gelu)
SLOPE(gelu_tanh)

syn_map_kernel *syn_slope_kernel(syn_activation activation) {
  switch (activation) {
  case SYN_ACTIVATION_SILU: return silu_slope;
  case SYN_ACTIVATION_GELU: return gelu_slope;
  case SYN_ACTIVATION_GELU_TANH: return gelu_tanh_slope;
  default: return NULL;
  }
}
