#include "kernels/floats.h"
#include "kernels/gemm.h"

// A point's vector takes in the start of the next, so the last one goes element by element.
void syn_weigh_points(const syn_tiny_run *run) {
  const ptrdiff_t depth = run->depth, step = run->b.col_step, whole = (run->cols - 1) & -4;
  const char *in = run->b.data;
  float *out = (float *)run->c;
  syn_f32 weights[4];
  SYN_FOUR(k)
  weights[k] = SYN_F32(*(const float *)(run->a.data + syn_min(k, depth - 1) * run->a.col_step));
  for (const float *end = out + whole; out != end; out += 4, in += 4 * step) {
    v128_t square[4];
    SYN_FOUR(i) square[i] = wasm_v128_load(in + i * step);
    syn_transpose_square(square, 4);
    syn_f32 sum = 0.0f + (syn_f32)square[0] * weights[0] + (syn_f32)square[1] * weights[1];
    if (depth > 2) sum += (syn_f32)square[2] * weights[2];
    if (depth > 3) sum += (syn_f32)square[3] * weights[3];
    syn_store(out, sum);
  }
  for (ptrdiff_t left = run->cols - whole; left; left--, in += step) {
    float sum = 0;
    SYN_FOUR(k) if (k < depth) sum += ((const float *)in)[k] * weights[k][0];
    *out++ = sum;
  }
}
