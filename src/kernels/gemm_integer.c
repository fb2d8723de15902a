// The integer micro-kernels, with one set of tiles for every host.
#include "kernels/gemm_loops.h"

SYN_INLINE v128_t add_32(v128_t a, v128_t b) { return wasm_i32x4_add(a, b); }
SYN_INLINE v128_t add_64(v128_t a, v128_t b) { return wasm_i64x2_add(a, b); }

SYN_INLINE v128_t multiply_add_32(v128_t a, v128_t b, v128_t sum) {
  return wasm_i32x4_add(wasm_i32x4_mul(a, b), sum);
}

SYN_INLINE v128_t multiply_add_64(v128_t a, v128_t b, v128_t sum) {
  return wasm_i64x2_add(wasm_i64x2_mul(a, b), sum);
}

SYN_INLINE v128_t multiply_add_pairs(v128_t a, v128_t b, v128_t sum) {
  return wasm_i32x4_add(wasm_i32x4_dot_i16x8(a, b), sum);
}

#define LANES_32 ((syn_gemm_lanes){4, multiply_add_32, add_32})
#define LANES_64 ((syn_gemm_lanes){8, multiply_add_64, add_64})
#define LANES_pairs ((syn_gemm_lanes){4, multiply_add_pairs, add_32, true})

#define TILE(type, rows)                                                                           \
  static void tile_##type##_##rows(const syn_tile_run *run) {                                      \
    syn_tile_loop(run, LANES_##type, rows, 2, false);                                              \
  }
#define COMMON(type)                                                                               \
  TILE(type, 1)                                                                                    \
  TILE(type, 2)                                                                                    \
  static void row_##type(const syn_tile_run *run) { syn_row_loop(run, LANES_##type); }             \
  static void dot_##type(const syn_dot_run *run) { syn_dot_row_loop(run, LANES_##type); }          \
  static void tiny_##type(const syn_tiny_run *run) { syn_tiny_loop(run, LANES_##type); }

COMMON(32)
TILE(32, 3)
TILE(32, 4)
COMMON(64)
TILE(pairs, 1)
TILE(pairs, 2)
TILE(pairs, 3)
TILE(pairs, 4)
static void dot_pairs(const syn_dot_run *run) { syn_dot_row_loop(run, LANES_pairs); }

const syn_gemm_kernels syn_gemm_32 = {
    SYN_INT32, 4,        2 * SYN_VECTOR, {tile_32_1, tile_32_2, tile_32_3, tile_32_4},
    row_32,    {dot_32}, tiny_32};
const syn_gemm_kernels syn_gemm_64 = {SYN_INT64, 2,        2 * SYN_VECTOR, {tile_64_1, tile_64_2},
                                      row_64,    {dot_64}, tiny_64};
const syn_gemm_kernels syn_gemm_pairs = {SYN_INT32,
                                         4,
                                         2 * SYN_VECTOR,
                                         {tile_pairs_1, tile_pairs_2, tile_pairs_3, tile_pairs_4},
                                         .dot = {dot_pairs}};
