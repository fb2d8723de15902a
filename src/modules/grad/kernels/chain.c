#include "modules/grad/kernels/chain.h"

#include "kernels/reals.h"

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
