#include "modules/numpy/kernels/float_bits.h"

#include "kernels/reals.h"
#include <math.h>

#define KERNEL(name, loop, in_size, out_size, second, expression)                                  \
  SYN_VECTOR_FN(name##_vector, expression)                                                         \
  SYN_BLOCK_FN(name##_block, loop(out, a, second, in_size, name##_vector))                         \
  void syn_##name##_kernel(const syn_map_run *run) { syn_for_blocks(run, out_size, name##_block); }
#define TEST(name, size, expression) KERNEL(name, syn_map_test, size, 1, a, expression)
#define BINARY(name, size, expression) KERNEL(name, syn_map_rolled, size, size, b, expression)

TEST(signbit_f32, 4, wasm_i32x4_shr(a, 31))
TEST(signbit_f64, 8, wasm_i64x2_shr(a, 63))
TEST(is_inf_f32, 4, (v128_t)(syn_abs_f32((syn_f32)a) == INFINITY))
TEST(is_inf_f64, 8, (v128_t)(syn_abs_f64((syn_f64)a) == INFINITY))

BINARY(copysign_f32, 4, wasm_v128_bitselect(b, a, wasm_i32x4_splat(INT32_MIN)))
BINARY(copysign_f64, 8, wasm_v128_bitselect(b, a, wasm_i64x2_splat(INT64_MIN)))

// Floats of one sign are in the order of their bits, so a step adds or takes 1. It is inwards if
// the target is smaller or has the other sign, and a zero takes the target's sign first.
#define NEXTAFTER(name, bits, infinity)                                                            \
  SYN_INLINE v128_t name##_step(v128_t from, v128_t to) {                                          \
    typedef int##bits##_t lanes __attribute__((vector_size(16)));                                  \
    typedef uint##bits##_t wrapping __attribute__((vector_size(16)));                              \
    const lanes y = (lanes)to, size = (lanes)from & INT##bits##_MAX, goal = y & INT##bits##_MAX;   \
    const lanes x = SYN_SELECT(size == 0, y ^ goal, from);                                         \
    const lanes next = (lanes)((wrapping)x + (wrapping)((goal < size) | ((x ^ y) < 0) | 1));       \
    const lanes result = SYN_SELECT((x == y) | (goal > (infinity)), y, next);                      \
    return SYN_SELECT(size > (infinity), from, result);                                            \
  }                                                                                                \
  BINARY(name, (bits) / 8, name##_step(a, b))

NEXTAFTER(nextafter_f16, 16, 0x7c00)
NEXTAFTER(nextafter_bf16, 16, 0x7f80)
NEXTAFTER(nextafter_f32, 32, 0x7f800000)
NEXTAFTER(nextafter_f64, 64, 0x7ff0000000000000)
