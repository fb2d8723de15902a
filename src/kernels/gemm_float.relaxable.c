// The float micro-kernels. This file is built twice: into the engine, and with fused multiply-adds
// into the relaxed-SIMD module, whose kernels replace the engine's where the host runs them.
#include "kernels/gemm_halves.h"
#include "kernels/gemm_loops.h"
#include "kernels/relaxable.h"

SYN_INLINE v128_t add_f32(v128_t a, v128_t b) { return wasm_f32x4_add(a, b); }
SYN_INLINE v128_t add_f64(v128_t a, v128_t b) { return wasm_f64x2_add(a, b); }

SYN_INLINE v128_t multiply_add_f32(v128_t a, v128_t b, v128_t sum) {
#ifdef __wasm_relaxed_simd__
  return wasm_f32x4_relaxed_madd(a, b, sum);
#else
  return wasm_f32x4_add(wasm_f32x4_mul(a, b), sum);
#endif
}

SYN_INLINE v128_t multiply_add_f64(v128_t a, v128_t b, v128_t sum) {
#ifdef __wasm_relaxed_simd__
  return wasm_f64x2_relaxed_madd(a, b, sum);
#else
  return wasm_f64x2_add(wasm_f64x2_mul(a, b), sum);
#endif
}

#define LANES_f32 ((syn_gemm_lanes){4, multiply_add_f32, add_f32})
#define LANES_f64 ((syn_gemm_lanes){8, multiply_add_f64, add_f64})

// A tile's name gives rows x vectors. V8 has 15 vector registers on x86: enough for 5x2 with fused
// multiply-adds, and for 4x2 without. Its 28 on ARM hold 4x4. Shorter tiles take leftover rows.
#define SHAPES(X, name, type, is_in_place)                                                         \
  X(name##_1x2, tile, syn_tile_loop(run, LANES_##type, 1, 2, is_in_place))                         \
  X(name##_2x2, tile, syn_tile_loop(run, LANES_##type, 2, 2, is_in_place))                         \
  X(name##_3x2, tile, syn_tile_loop(run, LANES_##type, 3, 2, is_in_place))                         \
  X(name##_4x2, tile, syn_tile_loop(run, LANES_##type, 4, 2, is_in_place))                         \
  X(name##_5x2, tile, syn_tile_loop(run, LANES_##type, 5, 2, is_in_place))                         \
  X(name##_1x4, tile, syn_tile_loop(run, LANES_##type, 1, 4, is_in_place))                         \
  X(name##_2x4, tile, syn_tile_loop(run, LANES_##type, 2, 4, is_in_place))                         \
  X(name##_3x4, tile, syn_tile_loop(run, LANES_##type, 3, 4, is_in_place))                         \
  X(name##_4x4, tile, syn_tile_loop(run, LANES_##type, 4, 4, is_in_place))
#define OF_TYPE(X, type)                                                                           \
  SHAPES(X, type##_tile, type, false)                                                              \
  X(type##_row, tile, syn_row_loop(run, LANES_##type))                                             \
  X(type##_dot_1, dot, syn_dot_row_loop(run, LANES_##type))                                        \
  X(type##_dot_2, dot, syn_dot_loop(run, LANES_##type))                                            \
  X(type##_tiny, tiny, syn_tiny_loop(run, LANES_##type))
#define KERNELS(X) OF_TYPE(X, f32) OF_TYPE(X, f64) SHAPES(X, f32_in_place, f32, true)

#define DEFINE(name, kind, call)                                                                   \
  static void name(const syn_##kind##_run *run) { call; }
KERNELS(DEFINE)

#define TILES_4x2(name) name##_1x2, name##_2x2, name##_3x2, name##_4x2
#define TILES_5x2(name) TILES_4x2(name), name##_5x2
#define TILES_4x4(name) name##_1x4, name##_2x4, name##_3x4, name##_4x4
#define FAMILIES(X)                                                                                \
  [SYN_TILES_X86] = X(4, 2), [SYN_TILES_ARM] = X(4, 4), [SYN_TILES_X86_FUSED] = X(5, 2)
#define FAMILY(t, dtype, rows, vectors)                                                            \
  dtype, rows, (vectors) * SYN_VECTOR, {TILES_##rows##x##vectors(t##_tile)}, t##_row,              \
      {t##_dot_1, t##_dot_2}, t##_tiny
#define F32(rows, vectors)                                                                         \
  {                                                                                                \
    FAMILY(f32, SYN_FP32, rows, vectors), { TILES_##rows##x##vectors(f32_in_place) }               \
  }
#define F64(rows, vectors) {FAMILY(f64, SYN_FP64, rows, vectors)}
const syn_gemm_kernels syn_gemm_f32[SYN_TILE_FAMILIES] = {FAMILIES(F32)};
const syn_gemm_kernels syn_gemm_f64[SYN_TILE_FAMILIES] = {FAMILIES(F64)};

#define PICK(name, kind, call) SYN_PICK(name);

syn_any_kernel *syn_relaxable_kernel(int index) {
  KERNELS(PICK)
  return syn_relaxable_half_kernel(index);
}
