#include "modules/nn/kernels/streams.h"

#include "kernels/floats.h"
#include "kernels/gemm_loops.h"
#include "modules/nn/kernels/relaxable.h"

SYN_INLINE v128_t add(v128_t a, v128_t b) { return wasm_f32x4_add(a, b); }

SYN_INLINE v128_t multiply_add(v128_t a, v128_t b, v128_t sum) {
  return (v128_t)syn_multiply_add((syn_f32)a, (syn_f32)b, (syn_f32)sum);
}

#define NARROW(X) X(1, 2) X(2, 2) X(3, 2) X(4, 2) X(5, 2)
#define WIDE(X) X(1, 4) X(2, 4) X(3, 4) X(4, 4)

#define DEFINE(rows, vectors)                                                                      \
  static void tile_##rows##x##vectors(const syn_tile_run *run, const char *ahead,                  \
                                      ptrdiff_t step) {                                            \
    syn_touching_tile_loop(run, (syn_gemm_lanes){4, multiply_add, add}, rows, vectors, false,      \
                           (syn_touches){true, ahead, step});                                      \
  }
NARROW(DEFINE)
WIDE(DEFINE)

static void strips(const syn_strips_run *run) {
  const ptrdiff_t step = run->b_row_step, end = run->depth * step;
  const float *a = run->a;
  const char *b[SYN_STRIPS];
  v128_t sums[SYN_STRIPS][2];
  SYN_FOUR(i) b[i] = run->b[i], sums[i][0] = sums[i][1] = wasm_i32x4_splat(0);
  for (ptrdiff_t at = 0; at != end; at += step, a++) {
    const v128_t scale = syn_splat_in_order((const char *)a, 4);
    SYN_FOUR(i) {
      sums[i][0] = multiply_add(scale, syn_load_in_order(b[i] + at), sums[i][0]);
      sums[i][1] = multiply_add(scale, syn_load_in_order(b[i] + at + SYN_VECTOR), sums[i][1]);
    }
  }
  // All are read before any is written, as a strip may be given twice.
  if (run->accumulates) {
    SYN_FOUR(i) {
      sums[i][0] = add(sums[i][0], wasm_v128_load(run->c[i]));
      sums[i][1] = add(sums[i][1], wasm_v128_load(run->c[i] + 4));
    }
  }
  SYN_FOUR(i) {
    wasm_v128_store(run->c[i], sums[i][0]);
    wasm_v128_store(run->c[i] + 4, sums[i][1]);
  }
}

#define NAME(rows, vectors) tile_##rows##x##vectors,
const syn_stream_kernels syn_streams = {{NARROW(NAME)}, {WIDE(NAME)}, strips};

#define PICK(rows, vectors) SYN_PICK(tile_##rows##x##vectors);

syn_any_kernel *syn_relaxable_stream_kernel(int index) {
  NARROW(PICK)
  WIDE(PICK)
  SYN_PICK(strips);
  return syn_relaxable_quantized_kernel(index);
}
