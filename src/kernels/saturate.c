#include "kernels/saturate.h"

#define ROUND_WITHIN(type, lanes, size)                                                            \
  SYN_BLOCK_KERNEL(                                                                                \
      round_within_##type, size,                                                                   \
      for (ptrdiff_t at = 0; at < size * SYN_VECTOR; at += SYN_VECTOR) {                           \
        const v128_t whole = wasm_##lanes##_nearest(wasm_v128_load(a + at));                       \
        const v128_t raised = wasm_##lanes##_pmax(whole, wasm_v128_load(b + at));                  \
        wasm_v128_store(out + at, wasm_##lanes##_pmin(raised, wasm_v128_load(c + at)));            \
      })
ROUND_WITHIN(f32, f32x4, 4)
ROUND_WITHIN(f64, f64x2, 8)
syn_kernel_table syn_round_within_kernels = {SYN_FLOATS(round_within)};

// No double just below a limit has a fraction, so rounding never reaches it.
SYN_SCALAR_UNARY(saturate_i64, int64_t, double,
                 x >= 0x1p63   ? INT64_MAX
                 : x > -0x1p63 ? (int64_t)__builtin_rint(x)
                 : x < 0       ? INT64_MIN
                               : 0)
SYN_SCALAR_UNARY(saturate_u64, uint64_t, double,
                 x >= 0x1p64 ? UINT64_MAX
                 : x > 0     ? (uint64_t)__builtin_rint(x)
                             : 0)
syn_kernel_table syn_saturate_64_kernels = {
    [SYN_INT64] = saturate_i64, [SYN_UINT64] = saturate_u64};
