#include "modules/numpy/kernels/parts.h"

SYN_INLINE void join_block(char *out, const char *re, const char *im, ptrdiff_t part) {
  for (ptrdiff_t at = 0; at < part * SYN_VECTOR; at += SYN_VECTOR) {
    const v128_t x = wasm_v128_load(re + at), y = wasm_v128_load(im + at);
    wasm_v128_store(out + 2 * at, syn_zip_low(x, y, part));
    wasm_v128_store(out + 2 * at + SYN_VECTOR, syn_zip_high(x, y, part));
  }
}

SYN_BLOCK_KERNEL(join_64, 8, join_block(out, a, b, 4))
SYN_BLOCK_KERNEL(join_128, 16, join_block(out, a, b, 8))
syn_kernel_table syn_join_kernels = {[SYN_COMPLEX64] = join_64, [SYN_COMPLEX128] = join_128};

SYN_COMPACT_UNARY(conjugate_64, 8, wasm_v128_xor(a, wasm_i64x2_splat(INT64_MIN)))
SYN_COMPACT_UNARY(conjugate_128, 16, wasm_v128_xor(a, wasm_i64x2_const(0, INT64_MIN)))
syn_kernel_table syn_conjugate_kernels = {
    [SYN_COMPLEX64] = conjugate_64, [SYN_COMPLEX128] = conjugate_128};
